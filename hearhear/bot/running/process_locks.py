"""Tells which of the processes that share a SQLite file are alive.

Each holds the operating system's lock on a file of its own, which a crash frees at once.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from hearhear.bot.store.sql.database import StoreError


class ProcessLocks:
    def __init__(self, database: Path) -> None:
        self.name = secrets.token_hex(8)
        self._folder = database.with_name(f"{database.name}-owners")
        self._lock: BaseFileLock | None = None

    def acquire(self) -> None:
        if self._lock is None:
            lock = FileLock(self._folder / self.name, thread_local=False)
            try:
                self._folder.mkdir(exist_ok=True)
                lock.acquire(blocking=False)
            except OSError as error:
                raise StoreError(f"I can't write to {self._folder}: {error.strerror}.") from error
            self._lock = lock

    def is_alive(self, name: str) -> bool:
        path = self._folder / name
        try:
            with FileLock(path, blocking=False):
                pass
        except Timeout:
            return True
        with suppress(OSError):
            path.unlink()
        return False

    def release(self) -> None:
        if self._lock:
            self._lock.release()
            with suppress(OSError):
                (self._folder / self.name).unlink()
