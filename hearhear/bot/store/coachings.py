"""The coaching that members have had. It is deleted with its debate."""

import time

from hearhear.bot.platform.scope import Scope
from hearhear.bot.store.sql.database import Queries

_CLAIM_SECONDS = 300
"""After this, a process that began to write one is taken to have died."""


class Coachings(Queries):
    async def get(self, debate: str, member: str) -> str | None:
        sql = "SELECT body FROM coachings WHERE debate = ? AND member = ?"
        return next((body for (body,) in await self._database.read(sql, debate, member)), None)

    async def last_before(self, scope: Scope, member: str, moment: float) -> str | None:
        sql = """SELECT body FROM coachings JOIN debates ON id = debate
                 WHERE member = ? AND scope = ? AND at < ? AND body IS NOT NULL
                 ORDER BY at DESC LIMIT 1"""
        rows = await self._database.read(sql, member, scope.key, moment)
        return next((body for (body,) in rows), None)

    async def claim(self, debate: str, member: str) -> bool:
        """False if it is written or being written, so that a second press pays for nothing."""
        sql = """INSERT INTO coachings SELECT id, ?, ?, NULL FROM debates WHERE id = ?
                 ON CONFLICT (debate, member) DO UPDATE SET at = excluded.at
                 WHERE coachings.body IS NULL AND coachings.at < ? RETURNING 1"""
        now = time.time()
        return bool(await self._database.write((sql, member, now, debate, now - _CLAIM_SECONDS)))

    async def settle(self, debate: str, member: str, body: str | None) -> None:
        """Ends the claim. With no `body`, the member may ask again at once."""
        sql = "UPDATE coachings SET at = ?, body = ? WHERE debate = ? AND member = ?"
        await self._database.write((sql, time.time() if body else 0, body, debate, member))
