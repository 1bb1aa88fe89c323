"""Reads a channel's completed debates, a few at a time."""

from collections.abc import AsyncIterator, Sequence

from hearhear.bot.store.archive import Archive
from hearhear.bot.store.records import StoredDebate

MOST_DEBATES = 5_000
_AT_A_TIME = 20


async def each_debate(archive: Archive, ids: Sequence[str]) -> AsyncIterator[StoredDebate]:
    for start in range(0, len(ids), _AT_A_TIME):
        for record in await archive.load(ids[start : start + _AT_A_TIME]):
            yield record
