"""The chat platforms that this process can post to."""

import asyncio
from collections import defaultdict
from collections.abc import Collection

from hearhear.bot.platform.chat_platform import ChatPlatform


class PlatformRegistry:
    """Finds a connected platform by its name, such as "discord"."""

    def __init__(self) -> None:
        self._platforms: dict[str, ChatPlatform] = {}
        self._attached: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)

    @property
    def names(self) -> Collection[str]:
        return self._platforms.keys()

    def attach(self, name: str, platform: ChatPlatform) -> None:
        self._platforms[name] = platform
        self._attached[name].set()

    def get(self, name: str) -> ChatPlatform | None:
        return self._platforms.get(name)

    async def wait(self, name: str) -> ChatPlatform:
        await self._attached[name].wait()
        return self._platforms[name]
