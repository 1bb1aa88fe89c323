"""What waits a day for its member: a decision to confirm, or a speech to shorten."""

import secrets
import time

from hearhear.bot.platform.scope import Scope
from hearhear.bot.store.sql.database import Queries

KEPT_SECONDS = 24 * 3600


class Drafts(Queries):
    async def add(self, scope: Scope, member: str, body: str, id: str = "") -> str:
        """Returns its id. It replaces a draft that has the `id` given."""
        id = id or secrets.token_hex(8)
        values = (id, scope.key, scope.server, member, time.time(), body)
        sql = """INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?)
                 ON CONFLICT (id) DO UPDATE SET at = excluded.at, body = excluded.body"""
        await self._database.write((sql, *values))
        return id

    async def get(self, scope: Scope, id: str) -> tuple[str, str] | None:
        """The member who asked for it, and its body."""
        sql = "SELECT member, body FROM drafts WHERE id = ? AND scope = ? AND at > ?"
        rows = await self._database.read(sql, id, scope.key, time.time() - KEPT_SECONDS)
        return (rows[0][0], rows[0][1]) if rows else None
