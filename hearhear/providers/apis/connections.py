"""An HTTP client that stays quick with thousands of replies streaming at once."""

import ssl
import sys
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2

from hearhear.providers.apis.attempt import current_attempt

POOL_SIZE = 32


@cache
def ssl_context() -> ssl.SSLContext:
    """Made once: reading the certificates holds up the event loop for tens of milliseconds."""
    return httpx2.create_ssl_context()


class ResponseTooLarge(httpx2.ReadError):
    def __init__(self, limit: int) -> None:
        self.megabytes = f"{limit / 10**6:g}"
        super().__init__(f"sent more than {self.megabytes} MB in one answer")


@dataclass
class _ConnectionPool:
    client: httpx2.AsyncClient
    open: int = 0


class PooledClient(httpx2.AsyncClient):
    """Sends through as many small connection pools as the load needs.

    One pool looks at every connection whenever any request starts or ends. With a thousand open,
    that holds up the event loop for longer than the calls themselves do.
    """

    def __init__(self, max_bytes: int = sys.maxsize, **options: Any) -> None:
        self._max_bytes = max_bytes
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=POOL_SIZE)
        self._options = {"verify": ssl_context(), "limits": limits, **options}
        self._pools: list[_ConnectionPool] = []
        super().__init__(**self._options)

    async def send(
        self, request: httpx2.Request, *, stream: bool = False, **options: Any
    ) -> httpx2.Response:
        pool = next((pool for pool in self._pools if pool.open < POOL_SIZE), None)
        if pool is None:
            self._pools.append(pool := _ConnectionPool(httpx2.AsyncClient(**self._options)))
        pool.open += 1
        try:
            response = await pool.client.send(request, stream=True, **options)
        except BaseException:
            pool.open -= 1
            raise
        if isinstance(response.stream, httpx2.AsyncByteStream) and not response.is_closed:
            response.stream = _WatchedStream(response.stream, pool, self._max_bytes)
        else:
            pool.open -= 1
        if not stream:
            async with aclosing(response):
                await response.aread()
        return response

    async def aclose(self) -> None:
        for pool in self._pools:
            await pool.client.aclose()
        await super().aclose()


class _WatchedStream(httpx2.AsyncByteStream):
    """A response's body: limited in size, and counted as open in its pool until it is closed."""

    def __init__(self, stream: httpx2.AsyncByteStream, pool: _ConnectionPool, limit: int) -> None:
        self._stream = stream
        self._pool: _ConnectionPool | None = pool
        self._limit = limit
        self._attempt = current_attempt.get()
        if self._attempt:
            self._attempt.cleanup.push_async_callback(self.aclose)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for data in self._stream:
            if self._attempt:
                self._attempt.on_bytes()
            if (size := size + len(data)) > self._limit:
                raise ResponseTooLarge(self._limit)
            yield data

    async def aclose(self) -> None:
        if self._pool is not None:
            self._pool.open -= 1
            self._pool = None
            await self._stream.aclose()
