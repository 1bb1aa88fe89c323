"""Follows one debate's log and posts it. A slow or broken platform holds up only this."""

import logging
from contextlib import suppress
from dataclasses import replace

from hearhear.bot.background import Background
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.thread import Thread
from hearhear.bot.platform.chat_platform import ChatPlatform, PlatformError, TryAgain
from hearhear.bot.platform.registry import PlatformRegistry
from hearhear.bot.platform.scope import Place
from hearhear.bot.retry import backoff
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.sql.database import StoreError
from hearhear.render.markdown import literal
from hearhear.render.messages import OutgoingMessage

_PAUSES_AFTER_A_BUG = 60
logger = logging.getLogger(__name__)


class Delivery:
    def __init__(
        self, tenure: OwnerClaim, surfaces: PlatformRegistry, background: Background
    ) -> None:
        self._tenure, self._live = tenure, tenure.log
        self._surfaces, self._background = surfaces, background
        self._scope, self._home = tenure.log.now.record.scope, tenure.log.now.record.home
        self._thread: Thread | None = None
        self._posted = -1
        """The length of the log when everything in it last stood."""
        self._warned = False

    def can_post(self) -> bool:
        return self._scope.platform in self._surfaces.names

    def is_level(self) -> bool:
        """Whether nothing is left to post."""
        return not self._scope.is_chat or self._posted == len(self._live.entries)

    async def follow(self) -> None:
        """Until cancelled, or the tenure is over."""
        tenure, surface = self._tenure, await self._surfaces.wait(self._scope.platform)
        failures, reached = 0, 0
        while not tenure.is_over():
            seconds = None
            try:
                await self._catch_up_and_stream(surface)
                continue
            except Superseded:
                return
            except TryAgain as error:
                logger.info("Debate %s waits to be posted: %s", self._live.id, error)
                seconds = error.seconds
                if self._thread and self._thread.position != reached:
                    failures, reached = 0, self._thread.position
            except StoreError as error:
                logger.info("Debate %s waits to be posted: %s", self._live.id, error)
                self._thread = None  # A write that failed may have been committed all the same.
            except Exception:
                logger.exception("Debate %s goes on, but cannot be posted", self._live.id)
                self._thread, seconds = None, tenure.first_pause * _PAUSES_AFTER_A_BUG
            failures += not seconds
            await self._live.until(tenure.is_over, seconds or backoff(tenure.first_pause, failures))

    def warn(self, error: StoreError) -> None:
        """Tell the members, once, of a fault that keeps the store from recording even this."""
        if not self._warned and (surface := self._surfaces.get(self._scope.platform)):
            self._warned = True
            text = f"This debate is held up, and goes on by itself once this is mended: {error}"
            self._background.start(_tell(surface, self._home, text))

    async def _catch_up_and_stream(self, surface: ChatPlatform) -> None:
        now = self._live.now
        self._thread = self._thread or await Thread.load(self._tenure, surface)
        await self._thread.catch_up(now)
        self._home = replace(now.record, thread=self._thread.id).home
        self._posted = len(now.record.log)
        self._live.notify()
        await self._thread.stream(now)


async def _tell(surface: ChatPlatform, place: Place, text: str) -> None:
    with suppress(PlatformError):
        await surface.post(place, OutgoingMessage(literal(text)))
