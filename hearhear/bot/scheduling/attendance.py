"""Whether anyone follows a channel's scheduled debates."""

from contextlib import suppress

from hearhear.bot.platform.scope import Scope
from hearhear.bot.scheduling.schedules import Schedule
from hearhear.bot.services import Services
from hearhear.bot.store.sql.database import Database, StoreError

MOST_UNATTENDED = 3
_UNATTENDED = "SELECT scope FROM schedules WHERE unattended <> '' AND scope"


async def note_command(database: Database, scope: Scope) -> None:
    """A member used the bot in that channel, by a button, a mention or a command."""
    await _reset(database, f"{_UNATTENDED} = ?", scope.key)


async def note_reaction(database: Database, platform: str, channel: str, message: str) -> None:
    """Any emoji counts, on any message of a debate."""
    sql = f"""{_UNATTENDED} IN (SELECT scope FROM posts JOIN debates ON id = debate
              WHERE message = ? AND platform = ? AND (scope LIKE ? OR thread = ?))"""
    await _reset(database, sql, message, platform, f"%:{channel}", channel)


async def is_deserted(services: Services, schedule: Schedule) -> bool:
    """Asks the platform before it says so, since votes may have come while the bot was down."""
    if len(schedule.unattended) < MOST_UNATTENDED:
        return False
    archive = services.store.archive
    for request in schedule.unattended[-MOST_UNATTENDED:]:
        id = await archive.latest(schedule.scope, request=request)
        for record in await archive.load([id] if id else []):
            votes = await services.voting.recount(record)
            if any([*votes.before.values(), *votes.after.values()]):
                return False
    return True


async def _reset(database: Database, query: str, *parameters: str) -> None:
    """Reads first, so that a channel with no schedule costs no write."""
    with suppress(StoreError):
        for (scope,) in await database.read(query, *parameters):
            await database.write(("UPDATE schedules SET unattended = '' WHERE scope = ?", scope))
