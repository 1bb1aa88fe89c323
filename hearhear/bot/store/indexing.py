"""Puts debates into the search index."""

import logging

from hearhear.bot.store.archive import Archive
from hearhear.bot.store.records import StoredDebate
from hearhear.bot.store.sql import search
from hearhear.bot.store.sql.database import Database, Dialect, Statement, marks

_AT_A_TIME = 100
logger = logging.getLogger(__name__)


def index(dialect: Dialect, record: StoredDebate, *, replace: bool = True) -> Statement:
    speeches = (entry.text for entry in record.log if entry.kind == "speech")
    reasons = (entry.reason for entry in record.log if entry.kind == "decision")
    text = " ".join([record.id, record.plan.topic, *speeches, *reasons])
    return search.index(dialect, record.id, record.scope, text, replace=replace)


async def index_backlog(database: Database) -> None:
    """Indexes the debates that a migration has listed. If it is cut short, it goes on next time."""
    [(waiting,)] = await database.read("SELECT COUNT(*) FROM search_backlog")
    if waiting > _AT_A_TIME:
        logger.warning("Indexing %d debates for search. This happens once.", waiting)
    sql = "SELECT debate FROM search_backlog LIMIT ?"
    while waiting and (ids := [id for (id,) in await database.read(sql, _AT_A_TIME)]):
        records = await Archive(database).load(ids)
        await database.write(
            (f"DELETE FROM search_backlog WHERE debate IN ({marks(ids)}) RETURNING debate", *ids),
            # What another process has indexed meanwhile is newer.
            *(index(database.dialect, record, replace=False) for record in records),
            lock="search",
        )
