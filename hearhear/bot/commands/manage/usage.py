"""Calls, tokens and cost."""

import asyncio
from decimal import Decimal
from typing import Any, NamedTuple

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import NoArguments
from hearhear.bot.platform.scope import TERMINAL
from hearhear.bot.services import Services
from hearhear.engine.values import Usage
from hearhear.render.cards import Card, bar, side_colour
from hearhear.render.markdown import counted, dollars, literal

_PERIODS = {"today": ("Today (UTC)", 1), "month": ("Last 30 days", 30)}
_NO_CACHE = {"cached_tokens": 0, "cache_write_tokens": 0}


class _Bill(NamedTuple):
    model: str
    used: Usage
    cost: Decimal | None
    saved: Decimal | None
    """By the provider's cache, less what writing to it cost."""

    def to_json(self) -> dict[str, Any]:
        amounts = {"dollars": self.cost, "dollars_saved": self.saved}
        in_json = {key: None if each is None else float(each) for key, each in amounts.items()}
        return {"model": self.model, **self.used.model_dump(), **in_json}


@command("Show calls, tokens and cost.")
async def usage(context: CommandContext, arguments: NoArguments) -> Reply:
    """A chat server sees its own; the operator, at the terminal, sees all."""
    services = context.services
    scope = context.invocation.scope
    server = None if scope == TERMINAL else scope.payer
    sections, data = [], dict[str, Any]()
    for key, (heading, days) in _PERIODS.items():
        spent = await services.store.spending.by_model(server, days)
        bills = [await asyncio.to_thread(_bill, services, *each) for each in spent.items()]
        sections.append(
            "\n".join([f"**{heading}**", *(map(_line, bills) if bills else ["No calls."])])
        )
        data[key] = [each.to_json() for each in bills]
    if scope.is_chat and (budget := services.settings.hearhear_daily_tokens):
        left = max(0, budget - await services.store.spending.today(scope.payer))
        gauge = bar(left / budget, side_colour(0))
        sections.append(f"{gauge}\n{left:,} of today's {budget:,} tokens are left.")
    return Reply(card=Card.of("**Usage**", *sections), data=data)


def _bill(services: Services, model: str, used: Usage) -> _Bill:
    cost = services.price(model, used)
    uncached = services.price(model, used.model_copy(update=_NO_CACHE))
    return _Bill(model, used, cost, None if cost is None or uncached is None else uncached - cost)


def _line(bill: _Bill) -> str:
    used, price = bill.used, "cost unknown" if bill.cost is None else dollars(bill.cost)
    tokens = f"{used.input_tokens:,} tokens in, {used.output_tokens:,} out"
    line = f"- {literal(bill.model)}: {counted(used.calls, 'call')}, {tokens}, {price}"
    if not used.cached_tokens:
        return line
    if bill.saved and bill.saved > 0:
        saved = dollars(bill.saved)
        return f"{line}. The cache served {used.cached_tokens:,} tokens, and saved {saved}."
    return f"{line}. The cache served {used.cached_tokens:,} tokens."
