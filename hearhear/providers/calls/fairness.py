"""Limits concurrent calls, and shares them fairly among tenants (such as chat servers)."""

import asyncio
from collections import Counter, deque

_HELD_FOR_EACH_FREE = 7


class FairSemaphore:
    """A free slot goes to the waiting tenant that holds the fewest, and among those by turns.

    A tenant stops at seven times the slots that are still free, so that a newcomer does not
    have to wait for a busy one's call to end.
    """

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._held: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    async def acquire(self, tenant: str) -> None:
        if self._has_room_for(tenant):
            self._take(tenant)
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(tenant, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # The slot was given just before the cancellation.
                self.release(tenant)
            raise

    def release(self, tenant: str) -> None:
        self._held[tenant] -= 1
        if not self._held[tenant]:
            del self._held[tenant]
        self._free += 1
        while self._free and self._waiting and self._has_room_for(chosen := self._next_tenant()):
            queue = self._waiting.pop(chosen)
            turn = queue.popleft()
            if queue:
                self._waiting[chosen] = queue
            if not turn.cancelled():
                self._take(chosen)
                turn.set_result(None)

    def _has_room_for(self, tenant: str) -> bool:
        return self._held[tenant] < _HELD_FOR_EACH_FREE * self._free

    def _take(self, tenant: str) -> None:
        self._free -= 1
        self._held[tenant] += 1

    def _next_tenant(self) -> str:
        for tenant in self._waiting:
            if tenant not in self._held:
                return tenant
        return min(self._waiting, key=self._held.__getitem__)
