"""An HTTP client that stays quick with thousands of replies streaming at once."""

import ssl
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2

LANE_WIDTH = 32


@cache
def ssl_context() -> ssl.SSLContext:
    """Made once: reading the certificates holds up the event loop for tens of milliseconds."""
    return httpx2.create_ssl_context()


@dataclass
class _Lane:
    client: httpx2.AsyncClient
    open: int = 0


class SpreadClient(httpx2.AsyncClient):
    """Sends through as many small connection pools as the load needs.

    One pool looks at every connection whenever any request starts or ends. With a thousand open,
    that holds up the event loop for longer than the calls themselves do.
    """

    def __init__(self, **options: Any) -> None:
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=LANE_WIDTH)
        self._options = {"verify": ssl_context(), "limits": limits, **options}
        self._lanes: list[_Lane] = []
        super().__init__(**self._options)

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        lane = next((lane for lane in self._lanes if lane.open < LANE_WIDTH), None)
        if lane is None:
            self._lanes.append(lane := _Lane(httpx2.AsyncClient(**self._options)))
        lane.open += 1
        try:
            response = await lane.client.send(request, **options)
        except BaseException:
            lane.open -= 1
            raise
        if isinstance(response.stream, httpx2.AsyncByteStream) and not response.is_closed:
            response.stream = _Counted(response.stream, lane)
        else:
            lane.open -= 1
        return response

    async def aclose(self) -> None:
        for lane in self._lanes:
            await lane.client.aclose()
        await super().aclose()


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, lane: _Lane) -> None:
        self._stream = stream
        self._lane: _Lane | None = lane

    def __aiter__(self) -> AsyncIterator[bytes]:
        return aiter(self._stream)

    async def aclose(self) -> None:
        if self._lane is not None:
            self._lane.open -= 1
            self._lane = None
        await self._stream.aclose()
