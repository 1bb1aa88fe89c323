"""The small interface behind which SQLite and PostgreSQL look alike. Parameters are `?`."""

import logging
from collections.abc import Awaitable, Callable, Collection
from typing import Any, Literal, Protocol

from hearhear.bot.retry import Result, retry
from hearhear.engine.errors import HearhearError

Dialect = Literal["sqlite", "postgres"]
Rows = list[tuple[Any, ...]]
Statement = tuple[Any, ...]
"""SQL, followed by its parameters."""
_LASTING_FAILURES = 5
logger = logging.getLogger(__name__)


class StoreError(HearhearError):
    """The database cannot be read or written just now."""


class Database(Protocol):
    """Methods raise `StoreError`."""

    dialect: Dialect

    async def read(self, sql: str, *parameters: Any) -> Rows: ...

    async def write(self, guard: Statement, *then: Statement, lock: str | None = None) -> Rows:
        """One transaction: run `guard`, and `then` only if it returns rows. Returns those rows.

        Writes that name one `lock` take turns, so that a guard may count other rows.
        """

    async def close(self) -> None: ...


class Queries:
    """The base of each group of queries in the store."""

    def __init__(self, database: Database) -> None:
        self._database = database


async def retry_store(
    call: Callable[[], Awaitable[Result]],
    first_pause: float,
    warn: Callable[[StoreError], None] | None = None,
) -> Result:
    """Retry through a full disk, a lock or a restart. `warn` is told of a fault that lasts."""

    def report(error: StoreError, failures: int) -> None:
        if failures == 1:
            logger.warning("%s Nothing is lost: I keep trying.", error)
        if failures == _LASTING_FAILURES and warn:
            warn(error)

    return await retry(call, StoreError, first_pause, report=report)


def marks(values: Collection[object]) -> str:
    """Placeholders for `IN (…)` or `VALUES (…)`."""
    return ", ".join("?" * len(values)) or "NULL"
