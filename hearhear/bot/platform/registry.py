"""The chat platforms that this process can post to."""

import asyncio
from collections import defaultdict
from collections.abc import Collection

from hearhear.bot.platform.chat_platform import ChatPlatform


class PlatformRegistry:
    def __init__(self) -> None:
        self._surfaces: dict[str, ChatPlatform] = {}
        self._attached: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)

    @property
    def platforms(self) -> Collection[str]:
        return self._surfaces.keys()

    def attach(self, platform: str, surface: ChatPlatform) -> None:
        self._surfaces[platform] = surface
        self._attached[platform].set()

    def get(self, platform: str) -> ChatPlatform | None:
        return self._surfaces.get(platform)

    async def wait(self, platform: str) -> ChatPlatform:
        await self._attached[platform].wait()
        return self._surfaces[platform]
