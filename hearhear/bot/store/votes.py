"""Stores every reaction that names a side. A member's latest one is their vote."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from hearhear.bot.store.sql.database import Queries, Statement, marks
from hearhear.engine.debate import Votes
from hearhear.engine.state.log import Phase

_AT = "debate = ? AND phase = ? AND message = ?"
_THIS = f"{_AT} AND member = ? AND side = ? AND variant = ?"


class VoteTarget(NamedTuple):
    """Where votes are cast: a message, or with an empty one, the `vote` command."""

    debate: str
    phase: Phase | Literal["floor"]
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

    async def back(self, debate: str, question: int, member: str) -> None:
        """Backing for a question is stored as a vote, and so is kept and deleted like one."""
        await self.add(VoteTarget(debate, "floor"), VoteRow(member, str(question)))

    async def backing(self, debate: str) -> dict[int, int]:
        sql = "SELECT side, COUNT(*) FROM votes WHERE debate = ? AND phase = 'floor' GROUP BY side"
        return {int(question): count for question, count in await self._database.read(sql, debate)}

    async def at(self, target: VoteTarget) -> set[VoteRow]:
        sql = f"SELECT member, side, variant FROM votes WHERE {_AT}"
        return {VoteRow(*row) for row in await self._database.read(sql, *target)}

    async def reconcile(self, target: VoteTarget, present: Sequence[VoteRow], as_of: int) -> bool:
        """Store the reactions that the message had at `as_of`. Returns whether any differed."""
        stored = await self.at(target)
        changes = [
            *(_insert(target, vote, "DO NOTHING") for vote in present if vote not in stored),
            *(
                (f"DELETE FROM votes WHERE {_THIS} AND at < ?", *target, *vote, as_of)
                for vote in stored.difference(present)
            ),
        ]
        if changes:
            await self._database.write(("SELECT 1",), *changes)
        return bool(changes)

    async def count(self, debates: Collection[str]) -> defaultdict[str, Votes]:
        sql = f"""SELECT debate, phase, member, side FROM votes
                  WHERE debate IN ({marks(debates)}) AND phase <> 'floor' ORDER BY at"""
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
