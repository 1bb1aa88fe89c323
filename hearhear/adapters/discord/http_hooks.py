"""Switches off two of discord.py's own retries, for which it has no setting.

After a 5xx it repeats a call, though a webhook's message may have been stored. After a global 429
it holds up every call until one task wakes, and so for ever if that task is cancelled. An
exception from aiohttp's tracing hooks reaches the caller before either begins.

In place of that hold-up, calls queue and go out at the limit's own rate until none is waiting. Sent
all at once, most would be refused again, and Discord blocks an address that is refused too often.
"""

import asyncio
import time

import aiohttp

from hearhear.i18n import _

CALLS_A_SECOND = 49
"""Just under Discord's global limit."""


class CallFailed(aiohttp.ClientError):
    """A temporary failure, which the caller may retry."""


def without_library_retries() -> aiohttp.TraceConfig:
    queue, next_call_at = asyncio.Lock(), 0.0

    async def before(
        session: object, context: object, call: aiohttp.TraceRequestStartParams
    ) -> None:
        nonlocal next_call_at
        # The limit counts calls with the bot's token, but not answers to interactions.
        counted = "Authorization" in call.headers and "/webhooks/" not in call.url.path
        if counted and (queue.locked() or time.monotonic() < next_call_at):
            async with queue:
                await asyncio.sleep(next_call_at - time.monotonic())
                next_call_at += 1 / CALLS_A_SECOND

    async def after(session: object, context: object, call: aiohttp.TraceRequestEndParams) -> None:
        nonlocal next_call_at
        status, headers = call.response.status, call.response.headers
        if status == 429 and "X-RateLimit-Global" in headers:
            next_call_at = time.monotonic() + float(headers.get("Retry-After", 1))
        elif status < 500:
            return
        call.response.close()
        raise CallFailed(_("Discord is overloaded or failing ({code}).", code=str(status)))

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(before)
    trace.on_request_end.append(after)
    return trace
