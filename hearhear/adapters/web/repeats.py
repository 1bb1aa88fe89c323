"""Gives a repeated request the first one's result, so that nothing is done or paid for twice."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

from hearhear.bot.errors import Conflict
from hearhear.i18n import _

Result = TypeVar("Result")
_REMEMBERED = 200


class Repeats:
    """Remembers the latest requests by their `Idempotency-Key`, until the server restarts."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[int, asyncio.Future[Any]]] = {}

    async def once(
        self, key: str | None, request: Hashable, act: Callable[[], Awaitable[Result]]
    ) -> Result:
        """One that is under way is joined. One that failed is tried again."""
        if not key:
            return await act()
        if key not in self._seen or _failed(self._seen[key][1]):
            self._seen[key] = (hash(request), asyncio.ensure_future(act()))
        result: asyncio.Future[Result]
        fingerprint, result = self._seen[key]
        if len(self._seen) > _REMEMBERED:
            del self._seen[next(iter(self._seen))]
        if fingerprint != hash(request):
            raise Conflict(_("That Idempotency-Key belongs to another request. Send a new one."))
        return await asyncio.shield(result)


def _failed(result: asyncio.Future[Any]) -> bool:
    return result.done() and (result.cancelled() or result.exception() is not None)
