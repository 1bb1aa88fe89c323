"""What a debate would cost, before anything is spent."""

import asyncio
from decimal import Decimal

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.play.debate import DebateArguments, options_of
from hearhear.bot.starting import rules
from hearhear.engine.values import Usage, estimate_tokens
from hearhear.i18n import _, dollars, ngettext

_USUAL_OPTIONS = ("A", "B", "C")
_PROPOSAL_TOKENS = 120


@command("Estimate a debate's calls, tokens and cost.", listed=False, in_terminal=False)
async def estimate(context: CommandContext, arguments: DebateArguments) -> Reply:
    from hearhear.engine.demo.claims import alternatives
    from hearhear.engine.planning.estimate import estimate_by_model
    from hearhear.engine.planning.planner import make_plan

    services, invocation, channel = context.services, context.invocation, await context.channel()
    options = (await options_of(context, arguments))[0]
    options = rules.with_defaults(services, invocation.scope, channel, options, services.catalog)
    rules.check(services, invocation, channel, options)
    sides_from = services.catalog.format(options.format).sides_from
    drawing = Usage()
    if sides_from and sides_from.kind == "options" and not options.seats:
        # The call that draws the options is counted, and not made.
        read = estimate_tokens(services.catalog.role("proposal") + options.context + options.topic)
        drawing = Usage(calls=1, input_tokens=read, output_tokens=_PROPOSAL_TOKENS)
        seats = alternatives(options.topic) or _USUAL_OPTIONS
        options = options.model_copy(update={"seats": seats})
    plan = await make_plan(options, services.catalog, services.caller(invocation.scope))
    by_model = estimate_by_model(plan)
    by_model[plan.model] = by_model.get(plan.model, Usage()) + drawing
    costs = [await asyncio.to_thread(services.price, *each) for each in by_model.items()]
    cost = None if None in costs else sum(filter(None, costs), Decimal(0))
    used = sum(by_model.values(), Usage())
    data = used.model_dump(include={"calls", "input_tokens", "output_tokens"})
    return Reply(_text(used, cost), data=data | {"cost": None if cost is None else float(cost)})


def _text(used: Usage, cost: Decimal | None) -> str:
    tokens = ngettext(
        "It takes {count} call, with about {read} tokens in and {written} out.",
        "It takes {count} calls, with about {read} tokens in and {written} out.",
        used.calls,
        read=used.input_tokens,
        written=used.output_tokens,
    )
    if cost is None:
        price = _("The price of its model is not known.")
    else:
        price = _(
            "Cost at list prices, before any saving from a cache: {cost}.", cost=dollars(cost)
        )
    return f"{tokens}\n\n{price}"
