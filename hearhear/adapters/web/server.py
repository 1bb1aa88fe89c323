"""Listens, and runs uvicorn inside the caller's event loop."""

import asyncio
import logging
import os
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from hearhear.adapters.web.app import create_app
from hearhear.adapters.web.guard import is_loopback
from hearhear.bot.app import Bot
from hearhear.engine.errors import HearhearError, InputError
from hearhear.settings import Settings

logger = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The process has other parts to stop, so signals are its own affair.


async def serve(bot: Bot, host: str, port: int, mounts: Mapping[str, ASGIApp]) -> None:
    """Until cancelled. `mounts` are apps, by path, that check their own callers."""
    with listen(bot.settings, host, port) as listener:
        await run(bot, listener, mounts)


def listen(settings: Settings, host: str, port: int) -> socket.socket:
    if settings.hearhear_api_token is None and not is_loopback(host):
        raise InputError(
            f"Anyone who can reach {host or 'this machine'} could spend your model budget. Set "
            "HEARHEAR_API_TOKEN to a long random value, or listen on 127.0.0.1.",
            "host",
        )
    try:
        host.encode("idna")
    except UnicodeError:
        raise InputError(
            f"{host[:80]!a} is no address. Choose another with --host.", "host"
        ) from None
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise HearhearError(
            f"I can't listen on {host}:{port}: {cause}. Choose another with --host or --port."
        ) from error


async def run(bot: Bot, listener: socket.socket, mounts: Mapping[str, ASGIApp]) -> None:
    closing = asyncio.Event()
    config = uvicorn.Config(
        create_app(bot, mounts, closing),
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="warning",
        access_log=False,  # A query can hold a search, or an OAuth code.
        server_header=False,
        timeout_graceful_shutdown=3,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    host, port = listener.getsockname()[:2]
    logger.info(
        "The page and the API are at http://%s:%d", f"[{host}]" if ":" in host else host, port
    )
    try:
        await asyncio.shield(serving)
    finally:
        closing.set()
        server.should_exit = True
        await serving
