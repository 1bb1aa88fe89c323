"""PostgreSQL, through a pool of psycopg connections."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any, Self

import psycopg
from psycopg_pool import AsyncConnectionPool

from hearhear.bot.store.sql.database import Dialect, Rows, Statement, StoreError
from hearhear.i18n import _

CONNECTIONS = 8
_WAIT_SECONDS = 10
# A frozen process must not hold its row locks for longer than a takeover takes.
_SESSION = "SET idle_in_transaction_session_timeout = '8s'"


class Postgres:
    dialect: Dialect = "postgres"

    def __init__(self, pool: AsyncConnectionPool) -> None:
        self._pool = pool

    @classmethod
    async def open(cls, url: str) -> Self:
        try:
            # A pool would only time out; one plain connection tells why.
            await (await psycopg.AsyncConnection.connect(url, connect_timeout=10)).close()
        except psycopg.OperationalError as error:
            cause = str(error).splitlines()[0].rstrip(".")
            raise StoreError(
                f"I can't reach PostgreSQL: {cause}. Check HEARHEAR_DATABASE."
            ) from None
        except psycopg.Error:
            # The parser's own message would repeat the password.
            raise StoreError("HEARHEAR_DATABASE is not a valid postgresql:// URL.") from None
        pool = AsyncConnectionPool(
            url,
            min_size=1,
            max_size=CONNECTIONS,
            timeout=_WAIT_SECONDS,
            reconnect_timeout=_WAIT_SECONDS,
            kwargs={"autocommit": True},
            configure=_configure,
            open=False,
        )
        await pool.open()
        return cls(pool)

    async def read(self, sql: str, *parameters: Any) -> Rows:
        async with self._connection() as connection:
            return await _rows(connection, (sql, *parameters))

    async def write(self, guard: Statement, *then: Statement, lock: str | None = None) -> Rows:
        async with self._connection() as connection:
            if not then and lock is None:
                return await _rows(connection, guard)
            async with connection.transaction():
                if lock is not None:
                    await _rows(connection, ("SELECT pg_advisory_xact_lock(hashtext(?))", lock))
                rows = await _rows(connection, guard)
                for statement in then if rows else ():
                    await _rows(connection, statement)
                return rows

    async def close(self) -> None:
        await self._pool.close()

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[psycopg.AsyncConnection]:
        try:
            async with self._pool.connection() as connection:
                yield connection
        except (psycopg.OperationalError, psycopg.InternalError) as error:
            # After a restart every idle connection is dead: replace them all, not one a failure.
            await asyncio.shield(self._pool.check())
            raise StoreError(_("The database is not answering. Try again in a moment.")) from error
        except psycopg.Error as error:
            raise StoreError(
                _("The database failed: {cause}.", cause=str(error).splitlines()[0])
            ) from error


async def _configure(connection: psycopg.AsyncConnection) -> None:
    await connection.execute(_SESSION)


async def _rows(connection: psycopg.AsyncConnection, statement: Statement) -> Rows:
    # PostgreSQL's text cannot hold NUL. JSON columns escape it, so logs and plans keep theirs.
    parameters = [p.replace("\0", "") if isinstance(p, str) else p for p in statement[1:]]
    cursor = await connection.execute(_with_placeholders(statement[0]), parameters)
    return await cursor.fetchall() if cursor.description else []


@lru_cache(maxsize=256)
def _with_placeholders(sql: str) -> bytes:
    return sql.replace("?", "%s").encode()
