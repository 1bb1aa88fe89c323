"""All that is stored, in plain SQL that SQLite and PostgreSQL share."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from hearhear.bot.store.answers import Answers
from hearhear.bot.store.archive import Archive
from hearhear.bot.store.chats import Chats
from hearhear.bot.store.coachings import Coachings
from hearhear.bot.store.debates import Debates
from hearhear.bot.store.drafts import Drafts
from hearhear.bot.store.erasure import Erasure
from hearhear.bot.store.indexing import index_backlog
from hearhear.bot.store.key_value import KeyValueTable, SeenEvents
from hearhear.bot.store.ownership import Ownership
from hearhear.bot.store.posts import Posts
from hearhear.bot.store.spending import Spending
from hearhear.bot.store.sql.database import Database, StoreError
from hearhear.bot.store.sql.migrations import migrate
from hearhear.bot.store.sql.sqlite import SQLite
from hearhear.bot.store.votes import StoredVotes


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.debates = Debates(database)
        self.archive = Archive(database)
        self.ownership = Ownership(database)
        self.posts = Posts(database)
        self.votes = StoredVotes(database)
        self.spending = Spending(database)
        self.answers = Answers(database)
        self.coachings = Coachings(database)
        self.chats = Chats(database)
        self.drafts = Drafts(database)
        self.erasure = Erasure(database)
        self.seen_events = SeenEvents(database)
        self.channels = KeyValueTable(database, "channels", "scope")
        self.installations = KeyValueTable(database, "installations", "team")

    async def aclose(self) -> None:
        await self.database.close()


@asynccontextmanager
async def open_store(address: str) -> AsyncIterator[Store]:
    """`address` is a SQLite file's path or a `postgresql://` URL."""
    async with aclosing(Store(await _connect(address))) as store:
        await migrate(store.database)
        await index_backlog(store.database)
        yield store


def sqlite_path(address: str) -> Path:
    return Path(address).expanduser().resolve()


async def _connect(address: str) -> Database:
    if "://" not in address:
        return await SQLite.open(sqlite_path(address))
    try:
        from hearhear.bot.store.sql.postgres import Postgres
    except ImportError as error:
        raise StoreError(
            'PostgreSQL needs an extra: run `pip install ".[postgres]"` in hearhear\'s folder.'
        ) from error
    return await Postgres.open(address)
