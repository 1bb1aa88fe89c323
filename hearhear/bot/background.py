"""Runs background tasks, logs their failures, and cancels them at shutdown."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from hearhear.engine.errors import HearhearError

logger = logging.getLogger(__name__)


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, HearhearError):
            logger.warning("%s", error)
        elif error:
            logger.error("A background task failed", exc_info=error)
