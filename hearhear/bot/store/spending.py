"""Tokens spent by each `Scope.payer` in each UTC day, and those set aside for calls in flight."""

import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from hearhear.bot.store.sql.database import Queries, Statement, marks
from hearhear.engine.values import Usage

_SPENT = """SELECT COALESCE(SUM(input_tokens + output_tokens), 0) FROM spending
            WHERE payer = ? AND day = ?"""
_RESERVED = "SELECT COALESCE(SUM(tokens), 0) FROM reservations WHERE payer = ? AND expires > ?"
# Every active debate has a time to be woken, and that column has an index.
_PROMISED = """SELECT COALESCE(SUM(tokens_left), 0) FROM debates
               WHERE wake_at IS NOT NULL AND status IN ('running', 'waiting') AND tokens_left > 0
               AND scope LIKE ?"""
"""The tokens that a payer's active debates are still expected to use."""
_MEMBER_DAY = "FROM member_spending WHERE payer = ? AND day = ? AND member = ?"
MINUTE = 60


class MemberDay(NamedTuple):
    """One member's use today. `tokens` includes what their active debates still need."""

    tokens: int
    debates: int


def server_tokens(payer: str) -> Statement:
    """An expression for what is spent today or promised to active debates."""
    return (f"({_SPENT}) + ({_PROMISED})", payer, utc_day(), f"{payer}:%")


def member_tokens(payer: str, member: str) -> Statement:
    """As `server_tokens`, for one member."""
    sql = f"(SELECT COALESCE(SUM(tokens), 0) {_MEMBER_DAY}) + ({_PROMISED} AND starter = ?)"
    return (sql, payer, utc_day(), member, f"{payer}:%", member)


def charge_member(payer: str, member: str, *, tokens: int = 0, debates: int = 0) -> Statement:
    sql = """INSERT INTO member_spending VALUES (?, ?, ?, ?, ?) ON CONFLICT (payer, day, member)
             DO UPDATE SET tokens = member_spending.tokens + excluded.tokens,
                           debates = member_spending.debates + excluded.debates"""
    return (sql, payer, utc_day(), member, tokens, debates)


class Spending(Queries):
    async def reserve(self, id: str, payer: str, tokens: int, budget: int, seconds: float) -> bool:
        """Set tokens aside if they fit. A crash leaves them so for `seconds` at most."""
        now = time.time()
        sql = f"""INSERT INTO reservations SELECT ?, ?, ?, ? WHERE ({_SPENT}) + ({_RESERVED}) <= ?
                  ON CONFLICT (id) DO UPDATE SET expires = excluded.expires RETURNING id"""
        values = (id, payer, tokens, now + seconds, payer, utc_day(), payer, now, budget - tokens)
        return bool(await self._database.write((sql, *values), lock=payer))

    async def release(self, id: str, payer: str) -> None:
        await self._database.write(("DELETE FROM reservations WHERE id = ?", id), lock=payer)

    async def record(
        self, payer: str, model: str, usage: Usage, reservation: str | None, member: str = ""
    ) -> None:
        counts = dict(usage)
        added = ", ".join(f"{name} = spending.{name} + excluded.{name}" for name in counts)
        sql = f"""INSERT INTO spending (payer, day, model, {", ".join(counts)})
                  VALUES (?, ?, ?, {marks(counts)})
                  ON CONFLICT (payer, day, model) DO UPDATE SET {added} RETURNING 1"""
        then = [charge_member(payer, member, tokens=usage.tokens)] if member else []
        then += [("DELETE FROM reservations WHERE id = ?", reservation)] if reservation else []
        await self._database.write((sql, payer, utc_day(), model, *counts.values()), *then)

    async def spent_or_promised(self, payer: str) -> int:
        tokens, *parameters = server_tokens(payer)
        return int((await self._database.read(f"SELECT {tokens}", *parameters))[0][0])

    async def of_member(self, payer: str, member: str) -> MemberDay:
        tokens, *parameters = member_tokens(payer, member)
        sql = f"SELECT {tokens}, COALESCE(SUM(debates), 0) {_MEMBER_DAY}"
        [row] = await self._database.read(sql, *parameters, payer, utc_day(), member)
        return MemberDay(*map(int, row))

    async def count_ask(self, payer: str, member: str, per_minute: int) -> bool:
        """Count a question or chat message, unless the member has reached their rate."""
        now = time.time()
        recent = "SELECT COUNT(*) FROM asks WHERE payer = ? AND member = ? AND at BETWEEN ? AND ?"
        sql = f"INSERT INTO asks SELECT ?, ?, ? WHERE ({recent}) < ? RETURNING 1"
        guard = (sql, payer, member, now, payer, member, now - MINUTE, now + MINUTE, per_minute)
        return bool(await self._database.write(guard, lock=payer))

    async def today(self, payer: str) -> int:
        return int((await self._database.read(_SPENT, payer, utc_day()))[0][0])

    async def by_model(self, payer: str | None, days: int) -> dict[str, Usage]:
        """Over the last `days`, today among them. None is every payer."""
        within, key = ("payer = ?", [payer]) if payer else ("1 = 1", [])
        sql = f"""SELECT model, {", ".join(f"SUM({name})" for name in Usage.model_fields)}
                  FROM spending WHERE {within} AND day >= ?
                  GROUP BY model HAVING SUM(calls) > 0 ORDER BY model"""
        return {
            model: Usage(**dict(zip(Usage.model_fields, map(int, counts), strict=True)))
            for model, *counts in await self._database.read(sql, *key, utc_day(ago=days - 1))
        }


def utc_day(ago: int = 0) -> str:
    return (datetime.now(UTC) - timedelta(days=ago)).date().isoformat()
