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

BROKEN = (httpx2.RequestError, ssl.SSLError, anyio.EndOfStream)
"""What a lost connection raises. httpx2 lets the last two through from TLS."""

_SECONDS_TO_END = 0.1


async def json_events(reads: AsyncGenerator[bytes]) -> AsyncGenerator[Any]:
    """The JSON of each event, up to `[DONE]`. One that the stream's end cuts short is dropped."""
    unfinished, after_return = b"", False
    data: list[bytes] = []
    async with aclosing(reads):
        async for read in reads:
            # A read may end between the two bytes of one line ending.
            fresh = read.removeprefix(b"\n") if after_return else read
            after_return = read.endswith(b"\r")
            lines = (unfinished + fresh).splitlines()
            unfinished = lines.pop() if lines and not fresh.endswith((b"\n", b"\r")) else b""
            for line in lines:
                if line.startswith(b"data:"):
                    data.append(line[5:])
                elif not line:
                    event = b"\n".join(data).strip()
                    data.clear()
                    if event.startswith(b"[DONE]"):
                        await _read_to_end(reads)
                        return
                    if event:
                        yield json.loads(event.decode())


async def _read_to_end(reads: AsyncIterator[bytes]) -> None:
    """Only then can the connection be used again. Some servers never end the reply."""
    with suppress(TimeoutError, *BROKEN):
        async with asyncio.timeout(_SECONDS_TO_END):
            async for _ in reads:
                pass
