"""The small interface behind which SQLite and PostgreSQL look alike. Parameters are `?`."""

from collections.abc import Collection
from typing import Any, Literal, Protocol

from hearhear.engine.errors import HearhearError

Dialect = Literal["sqlite", "postgres"]
Rows = list[tuple[Any, ...]]
Statement = tuple[Any, ...]
"""SQL, followed by its parameters."""


class StoreError(HearhearError):
    """The database cannot be read or written just now."""


class Database(Protocol):
    """Methods raise `StoreError`."""

    dialect: Dialect

    async def read(self, sql: str, *parameters: Any) -> Rows: ...

    async def write(self, guard: Statement, *then: Statement, lock: str | None = None) -> Rows:
        """One transaction, giving the guard's rows. The rest runs only if there are any.

        Writes that name one `lock` take turns, so that a guard may count other rows.
        """

    async def close(self) -> None: ...


def marks(values: Collection[object]) -> str:
    """Placeholders for `IN (…)` or `VALUES (…)`."""
    return ", ".join("?" * len(values)) or "NULL"
