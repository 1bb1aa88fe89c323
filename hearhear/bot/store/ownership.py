"""Which debates have work due, and who is doing it.

Taking a debate raises its epoch. Appends and posts carry the epoch, so a former owner that wakes
can do neither.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hearhear.bot.store.sql.database import Queries, marks

_IDS_A_QUERY = 500


class Superseded(Exception):
    """The debate has a new owner, or was deleted."""


@dataclass(frozen=True)
class RunState:
    """How far a debate has been run and posted, and by whom."""

    length: int
    delivered: int
    epoch: int
    owner: str | None
    wake_at: float | None
    revision: int


class Ownership(Queries):
    async def states(self, ids: Sequence[str]) -> dict[str, RunState]:
        """Deleted debates are left out."""
        found: dict[str, RunState] = {}
        for start in range(0, len(ids), _IDS_A_QUERY):
            some = ids[start : start + _IDS_A_QUERY]
            sql = f"""SELECT id, length, delivered, epoch, owner, wake_at, revision FROM debates
                      WHERE id IN ({marks(some)})"""
            found |= {row[0]: RunState(*row[1:]) for row in await self._database.read(sql, *some)}
        return found

    async def of(self, id: str) -> RunState | None:
        return (await self.states([id])).get(id)

    async def due(self, posting_to: Collection[str]) -> dict[str, str]:
        """The platform, by id, of each debate that has steps to run or posts to make."""
        rows = await self._database.read(
            f"""SELECT id, platform FROM debates WHERE wake_at <= ? UNION
                SELECT id, platform FROM debates
                WHERE delivered < length AND platform IN ({marks(posting_to)})""",
            time.time(),
            *posting_to,
        )
        return {row[0]: row[1] for row in rows}

    async def take(self, id: str, owner: str, epoch: int) -> int | None:
        """The new epoch, unless someone else took the debate since `epoch`."""
        sql = """UPDATE debates SET owner = ?, epoch = epoch + 1 WHERE id = ? AND epoch = ?
                 RETURNING epoch"""
        rows = await self._database.write((sql, owner, id, epoch))
        return rows[0][0] if rows else None

    async def confirm(self, id: str, epoch: int) -> None:
        state = await self.of(id)
        if state is None or state.epoch != epoch:
            raise Superseded

    async def release(
        self, id: str, epoch: int, length: int, wake_at: float | None, *, delivered: bool
    ) -> bool:
        """False if the log has grown past `length`, so that there is more to do."""
        sql = f"""UPDATE debates SET owner = NULL, wake_at = ?
                  {", delivered = length" if delivered else ""}
                  WHERE id = ? AND epoch = ? AND length = ? RETURNING id"""
        if await self._database.write((sql, wake_at, id, epoch, length)):
            return True
        await self.confirm(id, epoch)
        return False

    async def suspend(self, id: str, until: float) -> None:
        """Take the debate from its owner, and leave nothing due before `until`."""
        sql = """UPDATE debates SET owner = NULL, epoch = epoch + 1, wake_at = ?, delivered = length
                 WHERE id = ?"""
        await self._database.write((sql, until, id))

    async def redeliver(self, id: str) -> None:
        await self._database.write(("UPDATE debates SET delivered = 0 WHERE id = ?", id))
