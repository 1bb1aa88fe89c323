"""Calls, tokens and cost."""

import asyncio
from decimal import Decimal
from typing import Any, NamedTuple

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import NoArguments
from hearhear.bot.platform.scope import TERMINAL
from hearhear.bot.services import Services
from hearhear.engine.values import Usage
from hearhear.i18n import N_, _, dollars, ngettext
from hearhear.render.cards import Card, bar, side_colour
from hearhear.render.markdown import literal

_PERIODS = {"today": (N_("Today (UTC)"), 1), "month": (N_("Last 30 days"), 30)}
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
        lines = [_line(each) for each in bills] or [_("No calls.")]
        sections.append("\n".join(["**" + _(heading) + "**", *lines]))
        data[key] = [each.to_json() for each in bills]
    if scope.is_chat and (budget := services.settings.hearhear_daily_tokens):
        left = max(0, budget - await services.store.spending.today(scope.payer))
        gauge = bar(left / budget, side_colour(0))
        sections.append(
            gauge
            + "\n"
            + _("{left} of today's {budget} tokens are left.", left=left, budget=budget)
        )
    return Reply(card=Card.of(_("**Usage**"), *sections), data=data)


def _bill(services: Services, model: str, used: Usage) -> _Bill:
    cost = services.price(model, used)
    uncached = services.price(model, used.model_copy(update=_NO_CACHE))
    return _Bill(model, used, cost, None if cost is None or uncached is None else uncached - cost)


def _line(bill: _Bill) -> str:
    used = bill.used
    line = ngettext(
        "- {model}: {count} call, {read} tokens in, {written} out, {cost}",
        "- {model}: {count} calls, {read} tokens in, {written} out, {cost}",
        used.calls,
        model=literal(bill.model),
        read=used.input_tokens,
        written=used.output_tokens,
        cost=_("cost unknown") if bill.cost is None else dollars(bill.cost),
    )
    if not used.cached_tokens:
        return line
    cache = _("The cache served {tokens} tokens.", tokens=used.cached_tokens)
    if bill.saved and bill.saved > 0:
        cache = _(
            "The cache served {tokens} tokens, and saved {amount}.",
            tokens=used.cached_tokens,
            amount=dollars(bill.saved),
        )
    return f"{line}\n  {cache}"
