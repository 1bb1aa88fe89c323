"""Stores every reaction that names a side. A member's latest one is their vote."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hearhear.bot.store.sql.database import Queries, Statement, marks
from hearhear.engine.debate import Votes
from hearhear.engine.state.log import Phase

_AT = "debate = ? AND phase = ? AND message = ?"
_THIS = f"{_AT} AND member = ? AND side = ? AND variant = ?"


class VoteTarget(NamedTuple):
    """Where votes are cast: a message, or with an empty one, the `vote` command."""

    debate: str
    phase: Phase
    message: str = ""


class VoteRow(NamedTuple):
    member: str
    side: str
    variant: str = ""


class StoredVotes(Queries):
    async def add(self, target: VoteTarget, vote: VoteRow) -> None:
        await self._database.write(_insert(target, vote, "DO UPDATE SET at = excluded.at"))

    async def remove(self, target: VoteTarget, vote: VoteRow) -> None:
        await self._database.write((f"DELETE FROM votes WHERE {_THIS}", *target, *vote))

    async def withdraw(self, target: VoteTarget, member: str) -> None:
        await self._database.write(
            (f"DELETE FROM votes WHERE {_AT} AND member = ?", *target, member)
        )

    async def reconcile(self, target: VoteTarget, present: Sequence[VoteRow], as_of: int) -> None:
        """Store the reactions that were on the message at `as_of`, keeping the known order."""
        sql = f"SELECT member, side, variant FROM votes WHERE {_AT}"
        stored = {VoteRow(*row) for row in await self._database.read(sql, *target)}
        changes = [
            *(_insert(target, vote, "DO NOTHING") for vote in present if vote not in stored),
            *(
                (f"DELETE FROM votes WHERE {_THIS} AND at < ?", *target, *vote, as_of)
                for vote in stored.difference(present)
            ),
        ]
        if changes:
            await self._database.write(("SELECT 1",), *changes)

    async def count(self, debates: Collection[str]) -> defaultdict[str, Votes]:
        sql = f"""SELECT debate, phase, member, side FROM votes
                  WHERE debate IN ({marks(debates)}) ORDER BY at"""
        rows = await self._database.read(sql, *debates)
        latest = {(debate, phase, member): side for debate, phase, member, side in rows}
        counts: defaultdict[str, dict[str, Counter[str]]] = defaultdict(dict)
        for (debate, phase, _), side in latest.items():
            counts[debate].setdefault(phase, Counter())[side] += 1
        return defaultdict(Votes, {id: Votes.model_validate(by) for id, by in counts.items()})


def _insert(target: VoteTarget, vote: VoteRow, on_conflict: str) -> Statement:
    sql = f"""INSERT INTO votes SELECT id, ?, ?, ?, ?, ?, ? FROM debates WHERE id = ?
              ON CONFLICT (debate, phase, message, member, side, variant) {on_conflict}"""
    return (sql, target.phase, target.message, *vote, time.time_ns(), target.debate)
