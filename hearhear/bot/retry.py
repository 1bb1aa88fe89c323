"""Retries temporary failures with growing delays."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop

Result = TypeVar("Result")
Error = TypeVar("Error", bound=Exception)
_MOST_DOUBLINGS = 4


def backoff(first_pause: float, failures: int) -> float:
    """The pause after that many failures in a row: it doubles, up to 16 times the first."""
    return first_pause * 2.0 ** min(failures - 1, _MOST_DOUBLINGS)


async def retry(
    call: Callable[[], Awaitable[Result]],
    on: type[Error],
    first_pause: float,
    *,
    attempts: int | None = None,
    unless: Callable[[Error], object] | None = None,
    jitter: float = 0,
    report: Callable[[Error, int], object] | None = None,
) -> Result:
    """Repeat `call` while it raises `on`, for ever or until `attempts` are used up.

    An error's `seconds` (a Retry-After) replaces the backoff, and `jitter` lengthens each pause by
    up to that share. An error for which `unless` holds is raised at once. `report` is given the
    error and the number of failures before each pause.
    """

    def temporary(error: BaseException) -> bool:
        return isinstance(error, on) and not (unless and unless(error))

    def pause(state: RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "seconds", None)
        return (asked or backoff(first_pause, state.attempt_number)) * random.uniform(1, 1 + jitter)

    def before_pause(state: RetryCallState) -> None:
        error = state.outcome.exception() if state.outcome else None
        if report and isinstance(error, on):
            report(error, state.attempt_number)
        # A driver may turn a cancellation into an error of its own.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError

    retrying = AsyncRetrying(
        sleep=asyncio.sleep,
        retry=retry_if_exception(temporary),
        stop=stop.stop_after_attempt(attempts) if attempts else stop.stop_never,
        wait=pause,
        before_sleep=before_pause,
        reraise=True,
    )
    try:
        async for attempt in retrying:
            with attempt:
                result = await call()
    finally:
        report = None  # tenacity's objects form a cycle, which would keep the caller alive.
    return result
