"""Chat mode's memory: the conversation in each channel or thread."""

import time
from typing import NamedTuple

from hearhear.bot.platform.scope import Place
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

    async def latest(self, place: Place, limit: int) -> list[Exchange]:
        """Oldest first."""
        sql = f"""SELECT {", ".join(Exchange._fields)} FROM chats WHERE scope = ? AND thread = ?
                  ORDER BY serial DESC LIMIT ?"""
        rows = await self._database.read(sql, *_key(place), limit)
        return [Exchange(*row) for row in reversed(rows)]


def _key(place: Place) -> tuple[str, str]:
    return (place.scope.key, place.thread or "")
