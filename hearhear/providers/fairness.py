"""A limit on concurrent calls that no tenant can hog."""

import asyncio
from collections import Counter, deque


class FairGate:
    """A free place goes to the waiting tenant that holds the fewest, and among those by turns."""

    def __init__(self, places: int) -> None:
        self._free = places
        self._held: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    async def enter(self, tenant: str) -> None:
        if self._free:
            self._free -= 1
            self._held[tenant] += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(tenant, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # The place was given just before the cancellation.
                self.leave(tenant)
            raise

    def leave(self, tenant: str) -> None:
        self._held[tenant] -= 1
        if not self._held[tenant]:
            del self._held[tenant]
        while self._waiting:
            chosen = self._next_tenant()
            queue = self._waiting.pop(chosen)
            turn = queue.popleft()
            if queue:
                self._waiting[chosen] = queue
            if not turn.cancelled():
                self._held[chosen] += 1
                turn.set_result(None)
                return
        self._free += 1

    def _next_tenant(self) -> str:
        for tenant in self._waiting:
            if tenant not in self._held:
                return tenant
        return min(self._waiting, key=self._held.__getitem__)
