"""Chat mode's memory: the conversation in each channel or thread."""

import time
from typing import NamedTuple

from hearhear.bot.platform.scope import Place, Scope
from hearhear.bot.store.sql.database import Queries


class Exchange(NamedTuple):
    member: str
    name: str
    message: str
    persona: str
    reply: str


class Chats(Queries):
    async def add(self, place: Place, exchange: Exchange) -> None:
        sql = f"""INSERT INTO chats (scope, thread, server, at, {", ".join(Exchange._fields)})
                  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"""
        await self._database.write((sql, *_key(place), place.scope.server, time.time(), *exchange))

    async def latest(self, place: Place, limit: int, member: str | None = None) -> list[Exchange]:
        """Oldest first. With a `member`, theirs alone."""
        whose = [member] if member else []
        sql = f"""SELECT {", ".join(Exchange._fields)} FROM chats WHERE scope = ? AND thread = ?
                  {"AND member = ?" * len(whose)} ORDER BY serial DESC LIMIT ?"""
        rows = await self._database.read(sql, *_key(place), *whose, limit)
        return [Exchange(*row) for row in reversed(rows)]

    async def threads(self, scope: Scope, member: str, limit: int) -> dict[str, str]:
        """The member's first message in each thread, by thread, the latest begun first."""
        sql = """SELECT thread, message FROM chats WHERE serial IN (SELECT MIN(serial) FROM chats
                 WHERE member = ? AND scope = ? AND thread <> '' GROUP BY thread)
                 ORDER BY serial DESC LIMIT ?"""
        return dict(await self._database.read(sql, member, scope.key, limit))


def _key(place: Place) -> tuple[str, str]:
    return (place.scope.key, place.thread or "")
