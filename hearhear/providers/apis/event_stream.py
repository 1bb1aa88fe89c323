"""Reads the server-sent events of a streamed chat completion.

The SDK's own reader passes each event through five generators and a type check. With a thousand
debates at once, that is a tenth of all the work.
"""

import asyncio
import json
import ssl
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

import anyio
import httpx2

from hearhear.providers.apis.lines import LineSplitter

BROKEN = (httpx2.RequestError, ssl.SSLError, anyio.EndOfStream)
"""What a lost connection raises. httpx2 lets the last two through from TLS."""

_SECONDS_TO_END = 0.1


async def json_events(reads: AsyncGenerator[bytes]) -> AsyncGenerator[Any]:
    """The JSON of each event, up to `[DONE]`, with a failure in any form as `{"error": …}`.

    An event that the stream's end cuts short is dropped.
    """
    lines, failed = LineSplitter(), False
    data: list[bytes] = []
    async with aclosing(reads):
        async for read in reads:
            for line in lines.ended_by(read):
                name, _, value = line.partition(b":")
                if name == b"data":
                    data.append(value)
                elif name == b"error":  # Older llama.cpp servers.
                    data.append(value)
                    failed = True
                elif name == b"event":
                    failed = value.strip() == b"error"
                elif not line:
                    event = b"\n".join(data).strip().decode()
                    if event.startswith("[DONE]"):
                        await _read_to_end(reads)
                        return
                    if event:
                        yield _failure(event) if failed else json.loads(event)
                    data, failed = [], False


def _failure(event: str) -> dict[str, object]:
    try:
        return {"error": json.loads(event)}
    except ValueError:
        return {"error": event}


async def _read_to_end(reads: AsyncIterator[bytes]) -> None:
    """Only then can the connection be used again. Some servers never end the reply."""
    with suppress(TimeoutError, *BROKEN):
        async with asyncio.timeout(_SECONDS_TO_END):
            async for _ in reads:
                pass
