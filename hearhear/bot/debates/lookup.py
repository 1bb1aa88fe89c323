"""Finds the debate that a member means."""

from contextlib import suppress

from hearhear.bot.debates.debate_log import ACTIVE
from hearhear.bot.errors import NO_SUCH_DEBATE, NotFound
from hearhear.bot.platform.scope import TERMINAL, WEB, Place, Scope
from hearhear.bot.store.archive import Archive
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.errors import InputError
from hearhear.engine.state.casting import persona
from hearhear.engine.state.human_turns import human_speech
from hearhear.engine.values import Persona
from hearhear.i18n import _
from hearhear.settings import Settings


async def locate(
    archive: Archive,
    place: Place,
    id: str | None,
    *,
    prefer: tuple[str, ...] = (),
    member: str | None = None,
    include_chat: bool = False,
) -> StoredDebate:
    """By id; or this thread's; or the latest with the first of the `prefer`red statuses.

    Of those, a `member`'s own come first. `include_chat` lets an id name any chat's debate.
    """
    scope = place.scope
    if id:
        record = await archive.get(id.strip(" `#").lower())
        if record is None or not (record.scope == scope or (include_chat and record.scope.is_chat)):
            raise NotFound(_(NO_SUCH_DEBATE), "id")
        return record
    guesses = [
        *([{"thread": place.thread}] if place.thread else []),
        *({"status": status, "principal": member} for status in prefer if member),
        *({"status": status} for status in prefer),
        {},
    ]
    for columns in guesses:
        found = await archive.latest(scope, **columns)
        if found and (record := await archive.get(found)):
            return record
    raise NotFound(no_debate_yet(scope))


async def floor_of(archive: Archive, place: Place, member: str) -> str | None:
    """The id of the debate in this very thread that is waiting for the member's speech."""
    here = {"thread": place.thread or ""} | ({} if place.thread else {"principal": member})
    for status in ACTIVE:
        id = await archive.latest(place.scope, status=status, **here)
        if record := await archive.get(id) if id else None:
            with suppress(InputError):
                human_speech(record.plan, record.log, member, "", "Is it my turn?")
                return record.id
    return None


def no_debate_yet(scope: Scope) -> str:
    if scope == TERMINAL:
        return _(
            'There has been no debate here yet. Start one with `hearhear debate "your topic"`.'
        )
    return _("There has been no debate here yet. Start one with `/debate your topic`.")


def reads_chat(settings: Settings, scope: Scope) -> bool:
    """Whether this scope may also read the debates of chat channels."""
    return scope == WEB and settings.hearhear_api_shows_chat


def seated_personas(record: StoredDebate) -> dict[str, Persona]:
    """By seat. People's seats are left out, so that no member is impersonated."""
    plan = record.plan
    return {seat.id: persona(plan, record.log, seat.id) for seat in plan.seats if not seat.human}
