"""Once Discord's global rate limit is reached, sends calls at its rate until none is waiting.

Sent all at once, most would be refused again, and Discord blocks an address that it refuses often.
"""

import asyncio
import time

_CALLS_A_SECOND = 49
"""Just under the limit."""
_CATCH_UP_SECONDS = 0.1
"""How much lost time a busy process makes up for, by sending calls closer together."""


class GlobalLimit:
    def __init__(self) -> None:
        self._queue = asyncio.Lock()
        self._waiting = 0
        self._next_call_at = 0.0

    def reached(self, retry_after: float) -> None:
        self._next_call_at = time.monotonic() + retry_after

    async def wait(self) -> None:
        """Returns when the next call may be sent."""
        if not self._waiting and time.monotonic() >= self._next_call_at:
            return
        self._waiting += 1
        try:
            async with self._queue:
                # A further refusal can put the time off while this call waits.
                while (left := self._next_call_at - time.monotonic()) > 0:  # noqa: ASYNC110
                    await asyncio.sleep(left)
                sent_at = max(self._next_call_at, time.monotonic() - _CATCH_UP_SECONDS)
                self._next_call_at = sent_at + 1 / _CALLS_A_SECOND
        finally:
            self._waiting -= 1
