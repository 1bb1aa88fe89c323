"""The chat platforms that this process can post to."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Collection

from hearhear.bot.platform.chat_platform import ChatPlatform


class PlatformRegistry:
    """Finds a connected platform by its name, such as "discord"."""

    def __init__(self) -> None:
        self._platforms: dict[str, ChatPlatform] = {}
        self._attached: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._outages: dict[str, tuple[float, float]] = {}
        """When each platform's latest outage began and ended."""

    @property
    def names(self) -> Collection[str]:
        return self._platforms.keys()

    def attach(self, name: str, platform: ChatPlatform) -> None:
        self._platforms[name] = platform
        self._attached[name].set()
        self.note_outage(name, began=0)  # As far as this process knows.

    def note_outage(self, name: str, began: float) -> None:
        """Record an outage that has just ended."""
        self._outages[name] = (began, time.time())

    def set_connected(self, name: str, connected: bool) -> None:
        began, ended = self._outages.get(name, (0, 0))
        if connected and ended == math.inf:
            self.note_outage(name, began)
        elif not connected and ended != math.inf:
            self._outages[name] = (time.time(), math.inf)

    def downtime(self, name: str, since: float) -> float:
        """Seconds of the latest outage that came after `since`."""
        began, ended = self._outages.get(name, (0, math.inf))
        return max(0, min(ended, time.time()) - max(began, since))

    def get(self, name: str) -> ChatPlatform | None:
        return self._platforms.get(name)

    async def wait(self, name: str) -> ChatPlatform:
        await self._attached[name].wait()
        return self._platforms[name]
