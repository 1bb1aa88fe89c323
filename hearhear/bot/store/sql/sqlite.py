"""SQLite in WAL mode: one reader, and one writer that commits waiting writes together."""

import asyncio
import errno
import os
import sqlite3
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import aiosqlite

from hearhear.bot.retry import retry
from hearhear.bot.store.sql.database import Dialect, Rows, Statement, StoreError
from hearhear.i18n import _

BUSY_SECONDS = 5.0


@dataclass(frozen=True)
class _Write:
    guard: Statement
    then: tuple[Statement, ...]
    lock: str | None
    result: asyncio.Future[Rows]


class SQLite:
    dialect: Dialect = "sqlite"

    def __init__(self, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        self._reader, self._writer = reader, writer
        self._waiting: list[_Write] = []
        self._committing: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, path: Path) -> Self:
        try:
            async with AsyncExitStack() as stack:
                _create(path)
                # Should SQLite roll back by itself, as on a full disk, the statements queued
                # behind then open a new transaction instead of committing one by one.
                writer = await stack.enter_async_context(
                    aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE")
                )
                await _switch_to_wal(writer)
                await writer.executescript(
                    "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
                )
                reader = await aiosqlite.connect(path, timeout=BUSY_SECONDS)
                stack.pop_all()
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(
                f"I can't open the database {path}: {cause}. Check HEARHEAR_DATABASE."
            ) from error
        return cls(reader, writer)

    async def read(self, sql: str, *parameters: Any) -> Rows:
        try:
            return await _rows(self._reader, (sql, *parameters))
        except sqlite3.Error as error:
            raise _store_error(error) from error

    async def write(self, guard: Statement, *then: Statement, lock: str | None = None) -> Rows:
        write = _Write(guard, then, lock, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_waiting())
        return await write.result

    async def close(self) -> None:
        if self._committing:
            await self._committing
        await self._reader.close()
        await self._writer.close()

    async def _commit_waiting(self) -> None:
        while self._waiting:
            await self._commit_and_resolve(self._next_batch())

    def _next_batch(self) -> list[_Write]:
        """A batch's guards all run first, so one must not share it with rows it has to count."""
        batch, later, taken = list[_Write](), list[_Write](), set[str]()
        for write in self._waiting:
            (later if write.lock in taken else batch).append(write)
            if write.lock is not None and write.then:
                taken.add(write.lock)
        self._waiting = later
        return batch

    async def _commit_and_resolve(self, writes: list[_Write]) -> None:
        try:
            results = await self._commit(writes)
        except Exception as error:
            with suppress(sqlite3.Error, ValueError):
                await self._writer.rollback()
            shared = isinstance(error, sqlite3.OperationalError)
            for write in writes:
                if len(writes) > 1 and not shared:  # One write's mistake must not fail the others.
                    await self._commit_and_resolve([write])
                elif not write.result.done():
                    write.result.set_exception(_store_error(error))
        else:
            for write, rows in zip(writes, results, strict=True):
                if not write.result.done():
                    write.result.set_result(rows)

    async def _commit(self, writes: list[_Write]) -> list[Rows]:
        await _rows(self._writer, ("BEGIN IMMEDIATE",))
        results = await self._pipeline(write.guard for write in writes)
        passed = (write for write, rows in zip(writes, results, strict=True) if rows)
        await self._pipeline(statement for write in passed for statement in write.then)
        await self._writer.commit()
        return results

    async def _pipeline(self, statements: Iterable[Statement]) -> list[Rows]:
        """Queues all at once, in order: a busy event loop makes each round trip slow."""
        return await asyncio.gather(*(_rows(self._writer, each) for each in statements))


def _create(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    # Found here, because after a failed connect aiosqlite's thread can outlive the loop.
    if path.is_dir() or not os.access(path, os.R_OK):
        code = errno.EISDIR if path.is_dir() else errno.EACCES
        raise OSError(code, os.strerror(code))


async def _switch_to_wal(connection: aiosqlite.Connection) -> None:
    # The switch ignores the busy time-out, and two processes may make a new database at once.
    await retry(
        lambda: _rows(connection, ("PRAGMA journal_mode = WAL",)),
        sqlite3.OperationalError,
        0.01,
        attempts=11,
        unless=lambda error: error.sqlite_errorcode != sqlite3.SQLITE_BUSY,
    )


async def _rows(connection: aiosqlite.Connection, statement: Statement) -> Rows:
    return list(map(tuple, await connection.execute_fetchall(statement[0], statement[1:])))


def _store_error(error: Exception) -> StoreError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return StoreError(_("The database's disk is full or failing. Free some space on it."))
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return StoreError(_("Another program has locked the database. Close it, and try again."))
    return StoreError(_("The database failed: {cause}.", cause=error))
