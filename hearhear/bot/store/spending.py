"""Tokens spent by each `Scope.payer` in each UTC day, and those set aside for calls in flight."""

import time
from datetime import UTC, datetime, timedelta

from hearhear.bot.store.sql.database import Queries
from hearhear.engine.values import Usage

_SPENT = """SELECT COALESCE(SUM(input_tokens + output_tokens), 0) FROM spending
            WHERE payer = ? AND day = ?"""
_RESERVED = "SELECT COALESCE(SUM(tokens), 0) FROM reservations WHERE payer = ? AND expires > ?"


class Spending(Queries):
    async def reserve(self, id: str, payer: str, tokens: int, budget: int, seconds: float) -> bool:
        """Set tokens aside if they fit. A crash leaves them so for `seconds` at most."""
        now = time.time()
        sql = f"""INSERT INTO reservations SELECT ?, ?, ?, ? WHERE ({_SPENT}) + ({_RESERVED}) <= ?
                  ON CONFLICT (id) DO UPDATE SET expires = excluded.expires RETURNING id"""
        values = (id, payer, tokens, now + seconds, payer, _day(), payer, now, budget - tokens)
        return bool(await self._database.write((sql, *values), lock=payer))

    async def record(self, payer: str, model: str, usage: Usage, reservation: str | None) -> None:
        counts = usage.model_dump()
        added = ", ".join(f"{name} = spending.{name} + excluded.{name}" for name in counts)
        sql = f"""INSERT INTO spending (payer, day, model, {", ".join(counts)})
                  VALUES (?, ?, ?, ?, ?, ?, ?)
                  ON CONFLICT (payer, day, model) DO UPDATE SET {added} RETURNING 1"""
        freed = [("DELETE FROM reservations WHERE id = ?", reservation)] if reservation else []
        await self._database.write((sql, payer, _day(), model, *counts.values()), *freed)

    async def today(self, payer: str) -> int:
        return int((await self._database.read(_SPENT, payer, _day()))[0][0])

    async def by_model(self, payer: str | None, days: int) -> dict[str, Usage]:
        """Over the last `days`, today among them. None is every payer."""
        within, key = ("payer = ?", [payer]) if payer else ("1 = 1", [])
        sql = f"""SELECT model, {", ".join(f"SUM({name})" for name in Usage.model_fields)}
                  FROM spending WHERE {within} AND day >= ?
                  GROUP BY model HAVING SUM(calls) > 0 ORDER BY model"""
        return {
            model: Usage(**dict(zip(Usage.model_fields, map(int, counts), strict=True)))
            for model, *counts in await self._database.read(sql, *key, _day(ago=days - 1))
        }


def _day(ago: int = 0) -> str:
    return (datetime.now(UTC) - timedelta(days=ago)).date().isoformat()
