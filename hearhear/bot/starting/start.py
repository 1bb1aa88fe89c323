"""Starts a debate: checks the request, plans it, stores it and wakes the dispatcher."""

import logging
from collections.abc import Mapping
from contextlib import suppress

from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.platform.scope import Invocation
from hearhear.bot.running.dispatch import Dispatcher
from hearhear.bot.services import Services
from hearhear.bot.starting import rules
from hearhear.bot.starting.allowance import Allowance, allowance, tokens_needed
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.ports import Caller
from hearhear.engine.state.log import Log
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import Plan
from hearhear.i18n import _, current_locale, in_language

logger = logging.getLogger(__name__)


async def start_debate(
    services: Services,
    dispatcher: Dispatcher,
    invocation: Invocation,
    options: Options,
    catalog: Catalog | None = None,
    *,
    least_pace: float = 0,
    notes: Log = (),
) -> DebateState:
    """Everything that can be refused is refused before the debate is stored.

    With no command behind it, `invocation` is by `Member.bot`, and its key makes a retry safe.
    """
    if earlier := await rules.repeated(services, invocation):
        return earlier.debate()
    scope, catalog = invocation.scope, catalog or services.catalog
    channel = await ChannelSettings.of(services.store, invocation)
    options = rules.with_defaults(services, scope, channel, options, catalog)
    options = options.model_copy(update={"fallback_language": fallback_language(invocation)})
    await rules.require_may_start(services, invocation, channel)
    rules.check(services, invocation, channel, options)
    if options.cast is None:
        options = options.model_copy(update={"cast": await services.store.debates.count(scope)})
    plan = await _plan(options, catalog, services.caller(scope, invocation.member.id))
    seats = {seat.id for seat in plan.seats if not seat.human}
    names = {seat: name for seat, name in channel.names.items() if seat in seats}
    if names and not options.generate_names:
        options = plan.options.model_copy(update={"names": names | options.names})
        plan = await _plan(options, catalog, services.caller(scope))
    left = await allowance(services, invocation, own_debates=0)
    if left.budget and not left.fits(tokens := tokens_needed(plan)):
        left.require_room_for(
            tokens, advice=await _what_would_fit(plan, catalog, services.caller(scope), left)
        )
    return await adopt(services, dispatcher, invocation, plan, notes, max(channel.pace, least_pace))


def fallback_language(invocation: Invocation) -> str:
    """For what all can see, where neither the debate nor the channel has a language."""
    return (invocation.server_language or "") if invocation.scope.is_chat else current_locale()


async def _plan(options: Options, catalog: Catalog, caller: Caller) -> Plan:
    """Its notices are for the audience. A refusal is worded anew for the member who asked."""
    from hearhear.engine.planning.planner import make_plan

    with in_language(options.language, options.fallback_language):
        return await make_plan(options, catalog, caller)


async def _what_would_fit(plan: Plan, catalog: Catalog, caller: Caller, left: Allowance) -> str:
    def fits_with(typed: str) -> str:
        return _("With `{options}` it would fit.", options=typed)

    options = plan.options
    shortest, two_seats = {"rounds": 1, "words": 50}, {"seats": options.seats[:2]}
    smaller: dict[str, Mapping[str, object]] = {
        **{fits_with(f"rounds:{n}"): {"rounds": n} for n in range(plan.rounds - 1, 0, -1)},
        fits_with("rounds:1 words:50"): shortest,
        _("With no context it would fit."): {"context": ""},
        _("With `rounds:1 words:50` and no context it would fit."): {**shortest, "context": ""},
        _("With only the first two `seats` it would fit."): two_seats,
        _("With `rounds:1` and two `seats` it would fit."): {"rounds": 1, **two_seats},
    }
    for advice, changes in smaller.items():
        with suppress(InputError):
            other = await _plan(options.model_copy(update=changes), catalog, caller)
            if left.fits(tokens_needed(other)):
                return advice
    return _("No shorter form of it would fit.")


async def adopt(
    services: Services,
    dispatcher: Dispatcher,
    invocation: Invocation,
    plan: Plan,
    log: Log = (),
    pace: float = 0,
) -> DebateState:
    """Store a debate that is planned, or partly held, and run the rest."""
    record = await rules.admit(services, invocation, plan, log, pace)
    logger.info("Debate %s (%s) starts in %s", record.id, plan.format, record.scope.key)
    await dispatcher.wake(services.open_debates.hold(record))
    return record.debate()
