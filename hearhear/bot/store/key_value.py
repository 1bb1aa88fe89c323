"""Tables that hold one value for each key."""

import time

from hearhear.bot.store.sql.database import Database, Queries


class KeyValueTable:
    """A text for each key."""

    def __init__(self, database: Database, table: str, key: str) -> None:
        self._database, self._table, self._key = database, table, key

    async def get(self, key: str) -> str | None:
        sql = f"SELECT body FROM {self._table} WHERE {self._key} = ?"
        rows = await self._database.read(sql, key)
        return rows[0][0] if rows else None

    async def put(self, key: str, text: str) -> None:
        sql = f"""INSERT INTO {self._table} VALUES (?, ?)
                  ON CONFLICT ({self._key}) DO UPDATE SET body = excluded.body"""
        await self._database.write((sql, key, text))

    async def delete(self, key: str) -> None:
        await self._database.write((f"DELETE FROM {self._table} WHERE {self._key} = ?", key))


class SeenEvents(Queries):
    """Events seen lately, since platforms deliver some more than once."""

    async def first(self, key: str) -> bool:
        sql = "INSERT INTO sightings VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING 1"
        return bool(await self._database.write((sql, key, time.time())))
