"""Follows one debate's log and posts it. A slow or broken platform holds up only this."""

import logging
import time
from contextlib import suppress

from hearhear.bot.background import Background
from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.delivery.cards import CardUpdater
from hearhear.bot.delivery.thread import DebateThread
from hearhear.bot.platform.chat_platform import ChatPlatform, PlatformError, TryAgain
from hearhear.bot.platform.registry import PlatformRegistry
from hearhear.bot.platform.scope import Place
from hearhear.bot.retry import backoff
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.sql.database import StoreError
from hearhear.i18n import in_language
from hearhear.render.debate_messages import held_up
from hearhear.render.messages import OutgoingMessage

_PAUSES_AFTER_A_BUG = 60
logger = logging.getLogger(__name__)


class Delivery:
    def __init__(
        self,
        claim: OwnerClaim,
        platforms: PlatformRegistry,
        background: Background,
        cards: CardUpdater,
    ) -> None:
        self._claim, self._log = claim, claim.log
        self._platforms, self._background, self._cards = platforms, background, cards
        self._scope = claim.log.now.record.scope
        self._thread: DebateThread | None = None
        self._must_reload = False
        self._posted = -1
        """The length of the log when all of it was last posted."""
        self._warned = False
        self._failing_since: float | None = None

    def can_post(self) -> bool:
        return self._scope.platform in self._platforms.names

    def is_caught_up(self) -> bool:
        return not self._scope.is_chat or self._posted == len(self._log.entries)

    async def follow(self) -> None:
        """Post new entries until cancelled, or until the debate is deleted or taken over."""
        claim, platform = self._claim, await self._platforms.wait(self._scope.platform)
        failures, reached = 0, 0
        while not claim.is_over():
            seconds = None
            try:
                with in_language(self._log.now.record.plan.audience_language):
                    await self._catch_up_and_stream(platform)
                continue
            except Superseded:
                return
            except TryAgain as error:
                logger.info("Debate %s waits to be posted: %s", self._log.id, error)
                seconds = error.seconds
                self._failing_since = self._failing_since or time.time()
                if self._thread and self._thread.position != reached:
                    failures, reached = 0, self._thread.position
            except StoreError as error:
                logger.info("Debate %s waits to be posted: %s", self._log.id, error)
                self._must_reload = True  # A failed write may have been committed all the same.
            except Exception:
                logger.exception("Debate %s goes on, but cannot be posted", self._log.id)
                self._must_reload, seconds = True, claim.first_pause * _PAUSES_AFTER_A_BUG
            failures += not seconds
            await self._log.until(claim.is_over, seconds or backoff(claim.first_pause, failures))

    async def platform_answers(self) -> bool:
        """Tries one cheap call. Even a refusal shows that the platform is up."""
        platform, record = await self._platforms.wait(self._scope.platform), self._log.now.record
        posts = [post for post in await self._claim.store.posts.of(record.id) if post.message]
        try:
            for post in posts[-1:]:
                await platform.reactions(self._home, post.message or "")
        except PlatformError as error:
            return not isinstance(error, TryAgain)
        return True

    def warn(self, error: StoreError) -> None:
        """Tell the members once that the database is failing. This post cannot be recorded."""
        if not self._warned and (platform := self._platforms.get(self._scope.platform)):
            self._warned = True
            with in_language(self._log.now.record.plan.audience_language):
                self._background.start(_try_post(platform, self._home, held_up(error.translated())))

    @property
    def _home(self) -> Place:
        """The thread from the moment it is open, however far behind its posts are."""
        now = self._log.now
        return (self._thread.record(now) if self._thread else now.record).home

    async def _catch_up_and_stream(self, platform: ChatPlatform) -> None:
        now = self._log.now
        if self._thread is None or self._must_reload:
            self._thread = await DebateThread.load(self._claim, platform, self._cards)
            self._must_reload = False
        await self._thread.catch_up(now)
        if self._failing_since:
            self._platforms.note_outage(self._scope.platform, self._failing_since)
            self._failing_since = None
        self._posted = len(now.record.log)
        self._log.notify()
        await self._thread.stream(now)


async def _try_post(platform: ChatPlatform, place: Place, message: OutgoingMessage) -> None:
    with suppress(PlatformError):
        await platform.post(place, message)
