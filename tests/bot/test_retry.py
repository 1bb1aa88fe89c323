import asyncio

import pytest

from hearhear.bot.platform.chat_platform import Rejected, TryAgain
from hearhear.bot.retry import retry


@pytest.fixture
def pauses(monkeypatch):
    taken = []

    async def sleep(seconds):
        taken.append(float(seconds))

    monkeypatch.setattr(asyncio, "sleep", sleep)
    return taken


def failing(*errors):
    left = list(errors)

    async def call():
        if left:
            raise left.pop(0)
        return "done"

    return lambda: call()


async def test_pauses_double_to_a_cap_and_a_retry_after_replaces_one(pauses):
    call = failing(*[TryAgain("busy")] * 6, TryAgain("limited", 3))
    assert await retry(call, TryAgain, 1) == "done"
    assert pauses == [1, 2, 4, 8, 16, 16, 3]


async def test_the_last_error_is_raised_when_the_attempts_are_used_up(pauses):
    call, reported = failing(TryAgain("a"), TryAgain("b"), TryAgain("c")), []
    with pytest.raises(TryAgain, match="c"):
        await retry(call, TryAgain, 1, attempts=3, report=lambda e, n: reported.append((str(e), n)))
    assert reported == [("a", 1), ("b", 2)]


@pytest.mark.parametrize("error", [Rejected("never"), TryAgain("limited", 60)])
async def test_other_errors_are_raised_at_once(pauses, error):
    with pytest.raises(type(error)):
        await retry(failing(error), TryAgain, 1, unless=lambda error: error.seconds)
    assert pauses == []


async def test_a_cancellation_that_became_an_error_still_cancels():
    async def call():
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            raise TryAgain("interrupted") from None

    task = asyncio.create_task(retry(call, TryAgain, 0))
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
