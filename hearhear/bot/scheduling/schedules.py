"""Each channel's schedule, as it is stored."""

from collections.abc import Collection
from dataclasses import dataclass

from hearhear.bot.platform.scope import Scope
from hearhear.bot.scheduling.timetable import Timetable
from hearhear.bot.store.sql.database import Queries, Statement, marks
from hearhear.engine.values import Frozen

_CLAIMS_AT_A_TIME = 50


class Group(Frozen):
    """A Discord role or a Slack user group."""

    id: str
    name: str


class ScheduleSettings(Frozen):
    """What a manager chose. Stored: a field may be added, with a default."""

    timetable: Timetable
    format: str | None = None
    theme: str | None = None
    notify: Group | None = None
    server_language: str | None = None
    """As it was when the schedule was last changed."""


@dataclass(frozen=True)
class Schedule:
    scope: Scope
    settings: ScheduleSettings
    due_at: float | None
    """The earliest time that has been neither held nor skipped. None while it is paused."""
    unattended: tuple[str, ...] = ()
    """The `request` of each time since a member last reacted or used the bot in the channel."""

    @property
    def request(self) -> str:
        """The idempotency key of the debate at `due_at`."""
        return f"schedule:{self.due_at:.0f}"


class Schedules(Queries):
    async def get(self, scope: Scope) -> Schedule | None:
        sql = "SELECT body, due_at, unattended FROM schedules WHERE scope = ?"
        for body, due_at, unattended in await self._database.read(sql, scope.key):
            settings = ScheduleSettings.model_validate_json(body)
            return Schedule(scope, settings, due_at, tuple(unattended.split()))
        return None

    async def save(self, scope: Scope, settings: ScheduleSettings) -> None:
        """A new schedule is paused until `restart`."""
        sql = """INSERT INTO schedules (scope, platform, body) VALUES (?, ?, ?)
                 ON CONFLICT (scope) DO UPDATE SET body = excluded.body"""
        await self._database.write((sql, scope.key, scope.platform, settings.model_dump_json()))

    async def restart(self, scope: Scope, due_at: float | None) -> None:
        """None pauses it."""
        sql = "UPDATE schedules SET due_at = ?, wake_at = ?, unattended = '' WHERE scope = ?"
        await self._database.write((sql, due_at, due_at, scope.key))

    async def delete(self, scope: Scope) -> None:
        await self._database.write(("DELETE FROM schedules WHERE scope = ?", scope.key))

    async def claim_due(self, platforms: Collection[str], now: float, until: float) -> list[Scope]:
        """Schedules that are due. Nobody else is given them before `until`."""
        sql = f"""SELECT scope FROM schedules WHERE platform IN ({marks(platforms)})
                  AND wake_at <= ? ORDER BY wake_at LIMIT {_CLAIMS_AT_A_TIME}"""
        due = [key for (key,) in await self._database.read(sql, *platforms, now)]
        if not due:
            return []
        sql = f"""UPDATE schedules SET wake_at = ? WHERE scope IN ({marks(due)}) AND wake_at <= ?
                  RETURNING scope"""
        claimed = await self._database.write((sql, until, *due, now), lock="schedules")
        return [Scope.from_key(key) for (key,) in claimed]

    async def advance(
        self, schedule: Schedule, due_at: float | None, *then: Statement, announced: bool = False
    ) -> None:
        """Move on to `due_at` and run `then`, unless someone has moved the schedule already.

        `announced` says that members were shown something to respond to.
        """
        sql = """UPDATE schedules SET due_at = ?, wake_at = ?, unattended = unattended || ?
                 WHERE scope = ? AND due_at = ? RETURNING 1"""
        request = f" {schedule.request}" if announced else ""
        guard = (sql, due_at, due_at, request, schedule.scope.key, schedule.due_at)
        await self._database.write(guard, *then)
