"""Copies a SQLite database into an empty PostgreSQL one, in one verified transaction."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from hearhear.bot.store.sql.database import StoreError
from hearhear.bot.store.sql.search import AS_VECTOR
from hearhear.engine.errors import InputError

Row = tuple[Any, ...]
# Each comes after the tables that it refers to.
TABLES = (
    "debates", "plans", "entries", "principals", "posts", "votes", "channels", "chats", "starts",
    "spending", "reservations", "sightings", "installations", "member_spending", "asks",
    "drafts", "answers", "coachings",
    "schedules", "suggestions", "backers", "tournaments", "entrants",
)  # fmt: skip


def copy_tables(source: Path, url: str) -> dict[str, int]:
    """Both must be migrated. Returns the rows in each table."""
    try:
        with closing(sqlite3.connect(source)) as old, psycopg.connect(url) as new:
            old.execute("BEGIN")  # Every table as it stood at one moment.
            counts = {table: _copy_table(old, new, table) for table in TABLES}
            new.cursor().executemany(
                f"INSERT INTO search VALUES (?, {AS_VECTOR})".replace("?", "%s").encode(),
                old.execute("SELECT rowid, words FROM search"),
            )
            for table in ("debates", "chats"):
                last = "SELECT setval(pg_get_serial_sequence(%s, 'serial'), MAX(serial)) FROM {}"
                new.execute(sql.SQL(last).format(sql.Identifier(table)), [table])
            return counts
    except (sqlite3.Error, psycopg.Error) as error:
        raise StoreError(f"Nothing was copied: {str(error).splitlines()[0]}.") from error


def _copy_table(old: sqlite3.Connection, new: psycopg.Connection, table: str) -> int:
    name = sql.Identifier(table)
    if new.execute(sql.SQL("SELECT 1 FROM {} LIMIT 1").format(name)).fetchone():
        raise InputError("That PostgreSQL database is in use already. Copy into an empty one.")
    with new.cursor().copy(sql.SQL("COPY {} FROM STDIN").format(name)) as copy:
        for row in _rows(old, table):
            copy.write_row(row)
    with new.cursor("copied") as copied:
        count, digest = _fingerprint(copied.execute(sql.SQL("SELECT * FROM {}").format(name)))
    if (count, digest) != _fingerprint(_rows(old, table)):
        raise StoreError(f"Nothing was copied: the copy of {table} differed from the original.")
    return count


def _rows(old: sqlite3.Connection, table: str) -> Iterator[Row]:
    for row in old.execute(f"SELECT * FROM {table}"):
        yield tuple(each.replace("\0", "") if isinstance(each, str) else each for each in row)


def _fingerprint(rows: Iterable[Row]) -> tuple[int, int]:
    """The same in whatever order the rows come."""
    count = digest = 0
    for row in rows:
        count += 1
        digest += int.from_bytes(hashlib.sha256(repr(row).encode()).digest())
    return count, digest
