"""Hands debates to workers. A job means: advance this debate until it ends or waits."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import procrastinate
import psycopg
from procrastinate.exceptions import ProcrastinateException
from procrastinate.schema import SchemaManager

from hearhear.bot.debates.debate_log import DebateLog
from hearhear.bot.platform.scope import TERMINAL
from hearhear.bot.running.dispatch import LocalDispatcher
from hearhear.bot.services import Services
from hearhear.bot.store.sql.database import StoreError

TASK = "advance"
STALLED_SECONDS = 10
_WORKER_CHECK_SECONDS = 60
logger = logging.getLogger(__name__)


class QueueDispatcher:
    """A `Dispatcher`. A terminal still runs its own debates, so that it needs no worker."""

    def __init__(self, services: Services, app: procrastinate.App) -> None:
        self.app = app
        self._services, self._local = services, LocalDispatcher(services)

    async def wake(self, log: DebateLog) -> None:
        if log.now.record.scope == TERMINAL:
            await self._local.wake(log)
        else:
            await self.defer(log.id)

    async def defer(self, id: str, priority: int = 0) -> None:
        # The debate is marked as due already, so a worker's sweep makes up for a failure here.
        with suppress(ProcrastinateException, TimeoutError):
            async with asyncio.timeout(5):
                job = self.app.configure_task(TASK, lock=id, priority=priority)
                await job.defer_async(debate=id)

    async def keep_running(self) -> None:
        sql = "SELECT 1 FROM procrastinate_workers WHERE last_heartbeat > NOW() - ? * INTERVAL '1s'"
        while True:
            await asyncio.sleep(_WORKER_CHECK_SECONDS)
            with suppress(StoreError):
                if not await self._services.store.database.read(sql, STALLED_SECONDS):
                    logger.warning("No worker is running, so debates wait. Run `hearhear worker`.")

    async def aclose(self) -> None:
        await self._local.aclose()


@asynccontextmanager
async def open_queue(services: Services) -> AsyncIterator[QueueDispatcher]:
    url = services.settings.hearhear_database
    await _create_tables(url)
    connector = procrastinate.PsycopgConnector(conninfo=url, min_size=1, max_size=4, timeout=10)
    async with procrastinate.App(connector=connector).open_async() as app:
        yield QueueDispatcher(services, app)


async def _create_tables(url: str) -> None:
    """Procrastinate's own, in one transaction, since processes may start together."""
    try:
        async with await psycopg.AsyncConnection.connect(url) as connection:
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext('procrastinate'))")
            found = await connection.execute("SELECT to_regclass('procrastinate_jobs')")
            if await found.fetchone() == (None,):
                await connection.execute(SchemaManager.get_schema())
    except psycopg.Error as error:
        raise StoreError(f"I can't set up the job queue: {str(error).splitlines()[0]}.") from error
