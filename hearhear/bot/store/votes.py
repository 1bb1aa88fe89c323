"""Every reaction that stands for a side. A member's latest one is their vote."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hearhear.bot.store.sql.database import Database, Statement, marks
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


class StoredVotes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, box: VoteTarget, vote: VoteRow) -> None:
        await self._database.write(_insert(box, vote, "DO UPDATE SET at = excluded.at"))

    async def remove(self, box: VoteTarget, vote: VoteRow) -> None:
        await self._database.write((f"DELETE FROM votes WHERE {_THIS}", *box, *vote))

    async def withdraw(self, box: VoteTarget, member: str) -> None:
        await self._database.write((f"DELETE FROM votes WHERE {_AT} AND member = ?", *box, member))

    async def reconcile(self, box: VoteTarget, standing: Sequence[VoteRow], as_of: int) -> None:
        """Make the box hold what stood on its message at `as_of`, keeping the known order."""
        sql = f"SELECT member, side, variant FROM votes WHERE {_AT}"
        stored = {VoteRow(*row) for row in await self._database.read(sql, *box)}
        changes = [
            *(_insert(box, vote, "DO NOTHING") for vote in standing if vote not in stored),
            *(
                (f"DELETE FROM votes WHERE {_THIS} AND at < ?", *box, *vote, as_of)
                for vote in stored.difference(standing)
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


def _insert(box: VoteTarget, vote: VoteRow, on_conflict: str) -> Statement:
    sql = f"""INSERT INTO votes SELECT id, ?, ?, ?, ?, ?, ? FROM debates WHERE id = ?
              ON CONFLICT (debate, phase, message, member, side, variant) {on_conflict}"""
    return (sql, box.phase, box.message, *vote, time.time_ns(), box.debate)
