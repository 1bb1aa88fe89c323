"""Which debate a member means."""

from contextlib import suppress
from typing import TYPE_CHECKING

from hearhear.bot.commands.command import NotFound
from hearhear.bot.platform.scope import TERMINAL, WEB, Place, Scope
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.casting import persona
from hearhear.engine.values import Persona

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

NO_SUCH_DEBATE = "There is no debate with that id here. `history` lists the ones that there are."


async def locate(
    bot: "Bot",
    place: Place,
    id: str | None,
    *,
    prefer: tuple[str, ...] = (),
    member: str | None = None,
    reading: bool = False,
) -> StoredDebate:
    """By id; or this thread's; or the latest with the first of the `prefer`red statuses.

    Of those, a `member`'s own come first.
    """
    archive, scope = bot.store.archive, place.scope
    if id:
        record = await archive.get(id.strip(" `#").lower())
        if record is None or not (
            record.scope == scope or (reading and _may_read(bot, scope, record))
        ):
            raise NotFound(NO_SUCH_DEBATE, "id")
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
    raise NotFound(f"There has been no debate here yet. Start one with {how_to_start(scope)}.")


def how_to_start(scope: Scope) -> str:
    return '`hearhear debate "your topic"`' if scope == TERMINAL else "`/debate your topic`"


def reads_chat(bot: "Bot", scope: Scope) -> bool:
    return scope == WEB and bot.settings.hearhear_api_shows_chat


def _may_read(bot: "Bot", scope: Scope, record: StoredDebate) -> bool:
    return reads_chat(bot, scope) and record.scope.is_chat


async def personas_here(bot: "Bot", place: Place, id: str | None = None) -> list[Persona]:
    """Those of the debate at hand, then all that are on file."""
    seated: list[Persona] = []
    with suppress(NotFound):
        seated = list(seated_personas(await locate(bot, place, id)).values())
    return [*seated, *bot.catalog.personas().values()]


def seated_personas(record: StoredDebate) -> dict[str, Persona]:
    """By seat. People's seats are left out, so that no member is impersonated."""
    plan = record.plan
    return {seat.id: persona(plan, record.log, seat.id) for seat in plan.seats if not seat.human}
