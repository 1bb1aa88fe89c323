"""An HTTP client that stays quick with thousands of replies streaming at once."""

import ssl
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2

POOL_SIZE = 32


@cache
def ssl_context() -> ssl.SSLContext:
    """Made once: reading the certificates holds up the event loop for tens of milliseconds."""
    return httpx2.create_ssl_context()


@dataclass
class _ConnectionPool:
    client: httpx2.AsyncClient
    open: int = 0


class PooledClient(httpx2.AsyncClient):
    """Sends through as many small connection pools as the load needs.

    One pool looks at every connection whenever any request starts or ends. With a thousand open,
    that holds up the event loop for longer than the calls themselves do.
    """

    def __init__(self, **options: Any) -> None:
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=POOL_SIZE)
        self._options = {"verify": ssl_context(), "limits": limits, **options}
        self._pools: list[_ConnectionPool] = []
        super().__init__(**self._options)

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        pool = next((pool for pool in self._pools if pool.open < POOL_SIZE), None)
        if pool is None:
            self._pools.append(pool := _ConnectionPool(httpx2.AsyncClient(**self._options)))
        pool.open += 1
        try:
            response = await pool.client.send(request, **options)
        except BaseException:
            pool.open -= 1
            raise
        if isinstance(response.stream, httpx2.AsyncByteStream) and not response.is_closed:
            response.stream = _CountedStream(response.stream, pool)
        else:
            pool.open -= 1
        return response

    async def aclose(self) -> None:
        for pool in self._pools:
            await pool.client.aclose()
        await super().aclose()


class _CountedStream(httpx2.AsyncByteStream):
    """A response's body, which counts as open in its pool until it is closed."""

    def __init__(self, stream: httpx2.AsyncByteStream, pool: _ConnectionPool) -> None:
        self._stream = stream
        self._pool: _ConnectionPool | None = pool

    def __aiter__(self) -> AsyncIterator[bytes]:
        return aiter(self._stream)

    async def aclose(self) -> None:
        if self._pool is not None:
            self._pool.open -= 1
            self._pool = None
        await self._stream.aclose()
