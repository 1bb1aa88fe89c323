"""Storing debates and adding to their logs."""

import json
import time
from dataclasses import dataclass
from itertools import chain

from hearhear.bot.platform.scope import Scope
from hearhear.bot.store.indexing import index
from hearhear.bot.store.records import StoredDebate
from hearhear.bot.store.spending import charge_member, member_tokens, server_tokens
from hearhear.bot.store.sql.database import Dialect, Queries, Statement, marks
from hearhear.engine.state.log import Entry, Note, Question, SeatChoice

HOUR = 3600
# Those that the bot itself started take none of the members' places.
_ACTIVE = """SELECT COUNT(*) FROM debates
             WHERE scope = ? AND status IN ('running', 'waiting') AND starter <> '' """
_STARTS = "FROM starts WHERE server = ? AND member = ? AND at > ?"


@dataclass(frozen=True)
class StartLimits:
    """Debates running in one channel, and started by one member in an hour. 0 is no limit."""

    at_once: int = 0
    per_hour: int = 0
    server_tokens: int | None = None
    """The most that the server may already have spent or promised today. None is no limit."""
    member_tokens: int | None = None
    """The same for the starter."""


class Debates(Queries):
    async def create(
        self, record: StoredDebate, request: str | None, limits: StartLimits, tokens: int = 0
    ) -> bool:
        """False if its id or request was stored before, or a limit is reached.

        `tokens` is what the debate is expected to use.
        """
        scope, now = record.scope, time.time()
        values = {
            "id": record.id,
            "scope": scope.key,
            "server": scope.server,
            "platform": scope.platform,
            "request": request,
            "origin": record.origin.thread,
            "starter": record.starter,
            "starter_name": record.starter_name,
            "created_at": record.created_at.timestamp(),
            "pace": record.pace,
            "status": record.debate().status,
            "length": len(record.log),
            "delivered": 0,
            "wake_at": 0,
            "epoch": 0,
            "tokens_left": tokens,
            "decides": int(record.plan.decides),
            "headline": record.headline and record.headline.to_json(),
        }
        conditions, bounds = ["1 = 1"], list[object]()
        if limits.at_once:
            conditions.append(f"({_ACTIVE}) < ?")
            bounds += [scope.key, limits.at_once]
        if limits.per_hour:
            conditions.append(f"(SELECT COUNT(*) {_STARTS}) < ?")
            bounds += [scope.server, record.starter, now - HOUR, limits.per_hour]
        for most, (total, *parameters) in (
            (limits.server_tokens, server_tokens(scope.payer)),
            (limits.member_tokens, member_tokens(scope.payer, record.starter)),
        ):
            if most is not None:
                conditions.append(f"{total} <= ?")
                bounds += [*parameters, most]
        insert = f"""INSERT INTO debates ({", ".join(values)}) SELECT {marks(values)}
                     WHERE {" AND ".join(conditions)} ON CONFLICT DO NOTHING RETURNING id"""
        members = {
            record.starter,
            *(seat.human.member for seat in record.plan.seats if seat.human),
            *(each.member for each in record.plan.options.excerpts),
            *chain(*(_named_in(record, entry) for entry in record.log)),
        }
        then: list[Statement] = [
            ("INSERT INTO plans VALUES (?, ?)", record.id, record.plan.model_dump_json()),
            *(_principal(record.id, member) for member in members if member),
            *(_entry(record.id, entry) for entry in record.log),
            index(self._database.dialect, record),
        ]
        if limits.per_hour:
            # In its own table, so that deleting the debate does not reset the limit.
            then.append(("INSERT INTO starts VALUES (?, ?, ?)", scope.server, record.starter, now))
        if tokens and record.starter:
            then.append(charge_member(scope.payer, record.starter, debates=1))
        guard = (insert, *values.values(), *bounds)
        return bool(await self._database.write(guard, *then, lock=scope.payer if bounds else None))

    async def count(self, scope: Scope) -> int:
        sql = "SELECT COUNT(*) FROM debates WHERE scope = ?"
        return int((await self._database.read(sql, scope.key))[0][0])

    async def count_active(self, scope: Scope) -> int:
        """How many of members' debates are running or waiting there."""
        return int((await self._database.read(_ACTIVE, scope.key))[0][0])

    async def starts(self, scope: Scope, member: str) -> list[float]:
        """When the member started debates in that server in the last hour, oldest first."""
        sql = f"SELECT at {_STARTS} ORDER BY at"
        rows = await self._database.read(sql, scope.server, member, time.time() - HOUR)
        return [at for (at,) in rows]

    async def append(
        self, record: StoredDebate, status: str, epoch: int | None, at_once: int = 0
    ) -> bool:
        """Store the last entry of `record.log`. The debate then has work due.

        False if another entry took its number, the debate is gone, `epoch` is past, or the scope
        has `at_once` active debates. A member's entry has no epoch.
        """
        entry, scope = record.log[-1], record.scope
        conditions: dict[str, tuple[object, ...]] = {
            "id = ? AND length = ?": (record.id, entry.number - 1)
        }
        if epoch is not None:
            conditions["epoch = ?"] = (epoch,)
        if at_once:
            conditions[f"({_ACTIVE}) < ?"] = (scope.key, at_once)
        update = f"""UPDATE debates SET length = ?, status = ?, wake_at = 0,
                     tokens_left = tokens_left - ?
                     WHERE {" AND ".join(conditions)} RETURNING id"""
        guard = (update, entry.number, status, entry.usage.tokens, *chain(*conditions.values()))
        then = [_entry(record.id, entry)]
        then += [_principal(record.id, member) for member in _named_in(record, entry) if member]
        if status not in ("running", "waiting"):
            then.append(index(self._database.dialect, record))
        if status == "completed":
            then.append(_outcome(record))
        lock = scope.payer if at_once else None
        return bool(await self._database.write(guard, *then, lock=lock))

    async def set_thread(self, id: str, thread: str) -> None:
        await self._database.write(("UPDATE debates SET thread = ? WHERE id = ?", thread, id))

    async def delete(self, id: str) -> None:
        await self._database.write(("DELETE FROM debates WHERE id = ?", id))


def rewriting(dialect: Dialect, record: StoredDebate) -> list[Statement]:
    """Replaces what is stored of a debate. Only `forget` does so."""
    id = record.id
    debate = (
        "UPDATE debates SET starter = ?, starter_name = ?, revision = revision + 1 WHERE id = ?"
    )
    entry = "UPDATE entries SET member = ?, body = ? WHERE debate = ? AND number = ?"
    return [
        (debate, record.starter, record.starter_name, id),
        ("UPDATE plans SET body = ? WHERE debate = ?", record.plan.model_dump_json(), id),
        *((entry, _writer(e), e.model_dump_json(), id, e.number) for e in record.log),
        index(dialect, record),
        _outcome(record),
    ]


def _named_in(record: StoredDebate, entry: Entry) -> tuple[str | None, ...]:
    """The members for whom `forget` must find this debate, because of that entry."""
    if entry.kind == "decision":
        return entry.member, entry.owner_member
    if entry.kind == "lineup":
        return tuple(seat.human.member for seat in record.plan.seats if seat.human)
    if entry.kind == "speech" or entry.kind == "dissent":
        return (entry.member,)
    return (entry.member,) if entry.kind == "note" and record.plan.decides else ()


def _writer(entry: Entry) -> str | None:
    return (entry.member or None) if isinstance(entry, Note | Question | SeatChoice) else None


def _entry(id: str, entry: Entry) -> Statement:
    member = _writer(entry)
    values = (id, entry.number, entry.step, entry.attempt, member, entry.model_dump_json())
    return ("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", *values)


def _principal(id: str, member: str) -> Statement:
    return ("INSERT INTO principals VALUES (?, ?) ON CONFLICT DO NOTHING", id, member)


def _outcome(record: StoredDebate) -> Statement:
    from hearhear.bot.store.ratings import outcome

    result = outcome(record.debate())
    body = None if result is None else json.dumps(result)
    return ("UPDATE debates SET outcome = ? WHERE id = ?", body, record.id)
