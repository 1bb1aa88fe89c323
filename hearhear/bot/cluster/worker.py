"""A worker runs and posts debates, and takes over those of workers that have gone silent."""

import asyncio
import logging
import secrets
from contextlib import suppress

from procrastinate.exceptions import ProcrastinateException
from procrastinate.jobs import Status
from procrastinate.manager import JobManager

from hearhear.bot.cluster.queue import STALLED_SECONDS, TASK, QueueDispatcher
from hearhear.bot.platform.scope import TERMINAL, Scope
from hearhear.bot.running.dispatch import is_due, own
from hearhear.bot.scheduling.scheduler import Scheduler
from hearhear.bot.services import Services
from hearhear.bot.store.sql.database import StoreError

_HEARTBEAT_SECONDS = 2
_SCHEDULE_TASK = "schedule"
logger = logging.getLogger(__name__)


class _Jobs(JobManager):
    async def finish_job_by_id_async(self, job_id: int, status: Status, delete_job: bool) -> None:
        # Another worker may have ended it already; if not, one will.
        with suppress(ProcrastinateException):
            await super().finish_job_by_id_async(job_id, status, delete_job)


class Worker:
    def __init__(self, services: Services, queue: QueueDispatcher) -> None:
        self._services, self._queue = services, queue
        self._name = secrets.token_hex(8)
        self._running: dict[str, asyncio.Task[None]] = {}
        self._idle_jobs: set[int] = set()
        queue.app.job_manager = _Jobs(queue.app.connector)
        queue.app.task(name=TASK)(self._job)
        self._scheduler = Scheduler(services, queue)
        queue.app.task(name=_SCHEDULE_TASK)(self._schedule_job)

    async def run(self) -> None:
        """Until cancelled."""
        logger.info("Worker %s is taking debates", self._name)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._take_jobs())
            while True:
                with suppress(StoreError, ProcrastinateException):
                    await self._end_stalled()
                    await self._queue_overlooked()
                    await self._queue_schedules()
                await asyncio.sleep(_HEARTBEAT_SECONDS)

    async def _take_jobs(self) -> None:
        """Procrastinate's worker stops when the database restarts, so it is started again."""
        while True:
            try:
                await self._queue.app.run_worker_async(
                    concurrency=self._services.settings.hearhear_worker_debates,
                    update_heartbeat_interval=_HEARTBEAT_SECONDS,
                    stalled_worker_timeout=STALLED_SECONDS,
                    fetch_job_polling_interval=1,
                    shutdown_graceful_timeout=0,
                    delete_jobs="always",
                    install_signal_handlers=False,
                )
            except ProcrastinateException as error:
                logger.warning("The job queue is not answering: %s", error.__cause__ or error)
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError
            await asyncio.sleep(1)

    async def _job(self, debate: str) -> None:
        # The debate outlives its job: replies that are paid for wait out a database's restart.
        if debate not in self._running:
            self._running[debate] = self._services.background.start(self._advance(debate))
        await asyncio.wait([self._running[debate]])

    async def _schedule_job(self, scope: str) -> None:
        await self._scheduler.run(Scope.from_key(scope))

    async def _advance(self, id: str) -> None:
        services = self._services
        try:
            state = await services.store.ownership.of(id)
            log = state and await services.open_debates.open(id)
            if log and state and is_due(services, log, state):
                await own(services, log, self._name, state.epoch)
        finally:
            del self._running[id]

    async def _end_stalled(self) -> None:
        """The debate then gets a new job. Were the old one retried, a frozen worker that wakes,
        or a second worker that retries it too, would take it from under its new owner."""
        jobs, store = self._queue.app.job_manager, self._services.store
        stalled = await jobs.get_stalled_jobs(seconds_since_heartbeat=STALLED_SECONDS)
        # A job whose end was never recorded would hold its debate's lock for good.
        sql = """SELECT jobs.id FROM procrastinate_jobs AS jobs
                 LEFT JOIN debates ON debates.id = jobs.lock
                 WHERE jobs.status = 'doing' AND jobs.task_name = ? AND debates.owner IS NULL"""
        idle = {id for (id,) in await store.database.read(sql, TASK)}
        stuck, self._idle_jobs = idle & self._idle_jobs, idle
        for id in sorted(stuck.union(job.id for job in stalled if job.id)):
            await jobs.finish_job_by_id_async(id, Status.ABORTED, delete_job=True)

    async def _queue_overlooked(self) -> None:
        """Debates whose time has come, or whose job has ended before they did."""
        services = self._services
        sql = "SELECT lock FROM procrastinate_jobs WHERE status IN ('todo', 'doing')"
        due = await services.store.ownership.due(services.platforms.names)
        queued = {id for (id,) in await services.store.database.read(sql)}
        for id, platform in due.items():
            if id not in queued and platform != TERMINAL.platform:
                await self._queue.defer(id, priority=1)  # Ahead of debates not yet begun.

    async def _queue_schedules(self) -> None:
        """These jobs need no lock. If one is lost, the claim lapses and another is made."""
        for scope in await self._scheduler.claim_due():
            job = self._queue.app.configure_task(_SCHEDULE_TASK, priority=1)
            await job.defer_async(scope=scope.key)
