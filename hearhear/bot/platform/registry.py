"""The chat platforms that this process can post to."""

import asyncio
from collections import defaultdict
from collections.abc import Collection

from hearhear.bot.platform.chat_platform import Surface


class Surfaces:
    def __init__(self) -> None:
        self._surfaces: dict[str, Surface] = {}
        self._attached: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)

    @property
    def platforms(self) -> Collection[str]:
        return self._surfaces.keys()

    def attach(self, platform: str, surface: Surface) -> None:
        self._surfaces[platform] = surface
        self._attached[platform].set()

    def get(self, platform: str) -> Surface | None:
        return self._surfaces.get(platform)

    async def wait(self, platform: str) -> Surface:
        await self._attached[platform].wait()
        return self._surfaces[platform]
