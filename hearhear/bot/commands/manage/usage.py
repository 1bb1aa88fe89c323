"""Calls, tokens and cost."""

import asyncio
from decimal import Decimal
from typing import Any

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import NoArguments
from hearhear.bot.platform.scope import TERMINAL
from hearhear.engine.values import Usage
from hearhear.render.cards import Card, bar, side_colour
from hearhear.render.markdown import counted, literal

_PERIODS = {"today": ("Today (UTC)", 1), "month": ("Last 30 days", 30)}


@command("Show calls, tokens and cost.")
async def usage(context: CommandContext, arguments: NoArguments) -> Reply:
    """A chat server sees its own; the operator, at the terminal, sees all."""
    services = context.services
    scope = context.invocation.scope
    server = None if scope == TERMINAL else scope.payer
    sections, data = [], dict[str, Any]()
    for key, (heading, days) in _PERIODS.items():
        spent = await services.store.spending.by_model(server, days)
        costs = {
            model: await asyncio.to_thread(services.price, model, spent[model]) for model in spent
        }
        lines = [f"- {literal(model)}: {_line(spent[model], costs[model])}" for model in spent]
        sections.append("\n".join([f"**{heading}**", *(lines or ["No calls."])]))
        data[key] = [
            {
                "model": model,
                **spent[model].model_dump(),
                "dollars": None if cost is None else float(cost),
            }
            for model, cost in costs.items()
        ]
    if scope.is_chat and (budget := services.settings.hearhear_daily_tokens):
        left = max(0, budget - await services.store.spending.today(scope.payer))
        gauge = bar(left / budget, side_colour(0))
        sections.append(f"{gauge}\n{left:,} of today's {budget:,} tokens are left.")
    return Reply(card=Card.of("**Usage**", *sections), data=data)


def _line(spent: Usage, cost: Decimal | None) -> str:
    if cost is None:
        price = "cost unknown"
    else:
        price = "under $0.01" if 0 < cost < Decimal("0.01") else f"${cost:,.2f}"
    tokens = f"{spent.input_tokens:,} tokens in, {spent.output_tokens:,} out"
    return f"{counted(spent.calls, 'call')}, {tokens}, {price}"
