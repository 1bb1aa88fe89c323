"""The chat platforms that this process can post to."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Collection

from hearhear.bot.platform.chat_platform import ChatPlatform


class PlatformRegistry:
    """Finds a connected platform by its name, such as "discord"."""

    def __init__(self) -> None:
        self._platforms: dict[str, ChatPlatform] = {}
        self._attached: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._outages: defaultdict[str, deque[tuple[float, float]]] = defaultdict(
            lambda: deque(maxlen=1000)
        )
        """When each platform's latest outages began and ended."""
        self._disconnected_at: dict[str, float] = {}

    @property
    def names(self) -> Collection[str]:
        return self._platforms.keys()

    def attach(self, name: str, platform: ChatPlatform) -> None:
        self._platforms[name] = platform
        self._attached[name].set()
        self.note_outage(name, began=0)  # As far as this process knows.

    def note_outage(self, name: str, began: float) -> None:
        """Record an outage that has just ended."""
        self._outages[name].append((began, time.time()))

    def set_connected(self, name: str, connected: bool) -> None:
        if not connected:
            self._disconnected_at.setdefault(name, time.time())
        elif name in self._disconnected_at:
            self.note_outage(name, self._disconnected_at.pop(name))

    def downtime(self, name: str, since: float) -> float:
        """Seconds of outage after `since`. Outages that overlap count once."""
        now, seconds = time.time(), 0.0
        ongoing = self._disconnected_at.get(name, now if name in self._platforms else 0)
        for began, ended in sorted([*self._outages[name], (ongoing, now)]):
            seconds += max(0, ended - max(began, since))
            since = max(since, ended)
        return seconds

    def get(self, name: str) -> ChatPlatform | None:
        return self._platforms.get(name)

    async def wait(self, name: str) -> ChatPlatform:
        await self._attached[name].wait()
        return self._platforms[name]
