"""Decides whether a debate may start, and fills in its defaults."""

import math
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Any

from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.debates.debate_log import ACTIVE, ChannelFull, DebateLog, Snapshot
from hearhear.bot.errors import NotAllowed, OverLimit
from hearhear.bot.platform.scope import TERMINAL, Invocation, Member, Scope
from hearhear.bot.services import Services
from hearhear.bot.starting.allowance import allowance, tokens_needed, with_margin
from hearhear.bot.store.debates import HOUR, StartLimits
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.state.log import Entry, Log
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import Plan
from hearhear.i18n import _, ngettext, sentences

_ID_LETTERS = "bcdfghjkmnpqrstvwxz"


def with_defaults(
    services: Services, scope: Scope, channel: ChannelSettings, options: Options, catalog: Catalog
) -> Options:
    """Fill in what the member left open, from the channel's settings and the operator's."""
    settings = services.settings
    defaults: dict[str, Any] = {
        "format": channel.format,
        "rounds": channel.rounds,
        "language": channel.language,
        "style": channel.style,
        "model": still_allowed(services, scope, channel.model),
        "voting_window": channel.voting_window,
        "floor": channel.floor,
        "spoilers": channel.spoilers,
        "strict_words": channel.strict_words,
        "turn_seconds": settings.hearhear_turn_minutes * 60,
        "poll_seconds": 0 if scope == TERMINAL else settings.hearhear_poll_seconds,
        "search": services.search is not None,
    }
    chosen = options.model_dump(include=set(defaults), exclude_unset=True, exclude_none=True)
    left_open = {name: value for name, value in defaults.items() if value and name not in chosen}
    if not catalog.format(left_open.get("format", options.format)).repeats:
        left_open.pop("rounds", None)  # The member would be told that it changes nothing.
    return options.model_copy(update=left_open)


def check(
    services: Services, invocation: Invocation, channel: ChannelSettings, options: Options
) -> None:
    if options.search and services.search is None:
        raise InputError(_("Search is off. The operator can set `HEARHEAR_SEARCH`."), "search")
    channel.require_allowed(" , ".join([options.topic, *options.seats]), "topic")
    channel.require_allowed(options.context, "context")
    for spec in _models(options):
        allowed_model(services, invocation.scope, spec)


def allowed_model(services: Services, scope: Scope, spec: str) -> str:
    """`spec` in full. In chat it must be one that the operator pays for."""
    if not scope.is_chat:
        return services.models.resolve(spec)
    if full := still_allowed(services, scope, spec):
        return full
    allowed = ", ".join(allowed_models(services))
    raise InputError(
        _(
            "The model {model} is not one that the operator allows: {allowed}.",
            model=spec,
            allowed=allowed,
        ),
        "model",
    )


def still_allowed(services: Services, scope: Scope, spec: str | None) -> str | None:
    """A model chosen earlier, or None, the default, if the operator has withdrawn it since."""
    if spec is None or not scope.is_chat:
        return spec
    allowed = allowed_models(services)
    with suppress(InputError):  # The error could reveal which files the machine has.
        full = services.models.resolve(spec)
        if any(fnmatchcase(full, pattern) for pattern in allowed):
            return full
    return None


def allowed_models(services: Services) -> list[str]:
    listed = (spec.strip() for spec in services.settings.hearhear_allowed_models.split(","))
    further = (spec if ":" in spec else services.models.resolve(spec) for spec in listed if spec)
    return list(dict.fromkeys([services.models.resolve(None), *further]))


async def require_may_start(
    services: Services, invocation: Invocation, channel: ChannelSettings
) -> None:
    """The checks that need no plan, and so come before any file is read."""
    scope, debates = invocation.scope, services.store.debates
    limits = _start_limits(services, invocation)
    if not channel.lets_start(invocation.member):
        raise NotAllowed(
            _("You may not start a debate in this channel. Its managers can allow it.")
        )
    if limits.at_once and await debates.count_active(scope) >= limits.at_once:
        raise _full(limits)
    starts = await debates.starts(scope, invocation.member.id) if limits.per_hour else []
    if 0 < limits.per_hour <= len(starts):
        minutes = math.ceil((starts[-limits.per_hour] + HOUR - time.time()) / 60)
        raise OverLimit(
            sentences(
                ngettext(
                    "You have reached the limit of {count} debate an hour.",
                    "You have reached the limit of {count} debates an hour.",
                    limits.per_hour,
                ),
                ngettext("Try again in {count} minute.", "Try again in {count} minutes.", minutes),
            )
        )
    (await allowance(services, invocation, own_debates=0)).require_any()


async def admit(
    services: Services, invocation: Invocation, plan: Plan, log: Log, pace: float
) -> StoredDebate:
    """Store the debate within the limits, or return the one that this request already made."""
    member = invocation.member
    while True:
        left = await allowance(services, invocation, own_debates=0)
        tokens = tokens_needed(plan, log) if left.budget else 0
        limits = left.added_to(_start_limits(services, invocation), tokens)
        id = "".join(secrets.choice(_ID_LETTERS + "23456789" * (i > 0)) for i in range(8))
        now = datetime.now(UTC)
        record = StoredDebate(id, invocation.place, member.id, member.name, now, plan, log, pace)
        record = replace(record, headline=invocation.headline)
        fits = left.fits(tokens)
        if fits and await services.store.debates.create(
            record, invocation.key, limits, with_margin(tokens)
        ):
            return record
        if earlier := await repeated(services, invocation):
            return earlier
        left.require_room_for(tokens)
        await require_may_start(services, invocation, ChannelSettings())


async def repeated(services: Services, invocation: Invocation) -> StoredDebate | None:
    archive = services.store.archive
    id = invocation.key and await archive.latest(invocation.scope, request=invocation.key)
    return await archive.get(id) if id else None


async def reopen(
    services: Services,
    invocation: Invocation,
    log: DebateLog,
    write: Callable[[Snapshot], Entry | None],
) -> None:
    """Add a member's entry. One that reopens an ended debate must fit the limits."""
    record = log.now.record
    if record.is_room:  # It goes on as it began, outside the channel's limit and members' shares.
        invocation = Invocation(record.origin, Member.bot(""), ignores_channel_limit=True)
    limits = _start_limits(services, replace(invocation, place=record.origin))
    if log.now.status not in ACTIVE and (entry := write(log.now)):
        then = (*record.log, entry.model_copy(update={"number": len(record.log) + 1}))
        resumed = entry.kind == "resumption" and invocation.member.id == record.starter
        left = await allowance(services, invocation, own_debates=1 if resumed else None)
        left.require_room_for(tokens_needed(record.plan, then))
    try:
        await log.add(write, limits.at_once)
    except ChannelFull:
        raise _full(limits) from None


def _full(limits: StartLimits) -> OverLimit:
    return OverLimit(
        ngettext(
            "This channel is at its limit of {count} debate at once. Try again when one has ended.",
            "This channel is at its limit of {count} debates at once. Try again when one "
            "has ended.",
            limits.at_once,
        )
    )


def _start_limits(services: Services, invocation: Invocation) -> StartLimits:
    if not invocation.scope.is_chat:
        return StartLimits()
    settings = services.settings
    return StartLimits(
        at_once=0 if invocation.ignores_channel_limit else settings.hearhear_debates_per_channel,
        per_hour=settings.hearhear_debates_per_hour if invocation.member.id else 0,
    )


def _models(options: Options) -> Iterator[str]:
    named = (
        options.model,
        *options.judge_models,
        *options.seat_models.values(),
        *(seat.model for seat in options.extra_seats),
    )
    return (spec for spec in named if spec)
