"""Switches off two of discord.py's own retries, for which it has no setting.

After a 5xx it repeats a call, though a webhook's message may have been stored. After a global 429
it holds up every call until one task wakes, and so for ever if that task is cancelled. An
exception from aiohttp's tracing hooks reaches the caller before either begins.
"""

import aiohttp

from hearhear.adapters.discord.global_limit import GlobalLimit
from hearhear.i18n import _


class CallFailed(aiohttp.ClientError):
    """A temporary failure, which the caller may retry."""


def without_library_retries() -> aiohttp.TraceConfig:
    limit = GlobalLimit()

    async def before(
        session: object, context: object, call: aiohttp.TraceRequestStartParams
    ) -> None:
        # The global limit counts calls with the bot's token, but not answers to interactions.
        if "Authorization" in call.headers and "/webhooks/" not in call.url.path:
            await limit.wait()

    async def after(session: object, context: object, call: aiohttp.TraceRequestEndParams) -> None:
        status, headers = call.response.status, call.response.headers
        if status == 429 and "X-RateLimit-Global" in headers:
            limit.reached(float(headers.get("Retry-After", 1)))
        elif status < 500:
            return
        call.response.close()
        raise CallFailed(_("Discord is overloaded or failing ({code}).", code=str(status)))

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(before)
    trace.on_request_end.append(after)
    return trace
