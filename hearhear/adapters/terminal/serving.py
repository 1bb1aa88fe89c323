"""The operator's commands: `serve`, `worker` and `copy-database`."""

import asyncio
import contextlib
import logging
from collections.abc import Coroutine, Iterator, Sequence
from pathlib import Path
from typing import Any

from hearhear import wiring
from hearhear.adapters import slack
from hearhear.adapters.terminal.platforms import configured_platforms
from hearhear.adapters.terminal.session import Session
from hearhear.settings import passwords_in

logger = logging.getLogger("hearhear.serve")


async def serve(session: Session, host: str, port: int) -> None:
    from hearhear.adapters.web import server

    platforms = configured_platforms(session.settings)
    with _as_service(session):
        async with session.bot() as bot:
            events = slack.http_app(bot)
            logger.info(
                "Starting with the model %s. Chat platforms: %s.",
                bot.models.resolve(None),
                ", ".join(platforms) or "none (`hearhear setup discord|slack` says how)",
            )
            await _run_together(
                [
                    server.serve(bot, host, port, {"/slack": events} if events else {}),
                    *(platform.serve(bot) for platform in platforms.values()),
                    bot.keep_running(),
                ]
            )


async def work(session: Session) -> None:
    wiring.require_postgres(session.settings)
    with _as_service(session):
        async with session.bot() as bot, contextlib.AsyncExitStack() as stack:
            for platform in configured_platforms(session.settings).values():
                await stack.enter_async_context(platform.posting(bot))
            await wiring.work(bot)


async def copy_database(session: Session, source: Path, target: str) -> None:
    session.redactor.hide(passwords_in(target))
    session.screen.line(await wiring.copy_database(source, target))


@contextlib.contextmanager
def _as_service(session: Session) -> Iterator[None]:
    """For a service, being told to stop is success."""
    session.log_as_service()
    try:
        yield
    except asyncio.CancelledError:
        logger.info("Stopped. Unfinished debates go on at the next start.")


async def _run_together(parts: Sequence[Coroutine[Any, Any, None]]) -> None:
    """When one part fails, all stop: a half-working service would pass for a healthy one."""
    try:
        async with asyncio.TaskGroup() as group:
            for part in parts:
                group.create_task(part)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
