"""Posts items in as many parts as they need. A refused one is reported once, and skipped."""

import logging
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from hearhear.bot.delivery.items import Item, split_to_fit
from hearhear.bot.delivery.sender import MessageSender
from hearhear.bot.platform.chat_platform import ChatPlatform, Rejected, TryAgain
from hearhear.bot.platform.scope import Place
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.errors import HearhearError
from hearhear.engine.state.log import Phase
from hearhear.i18n import _
from hearhear.render.debate_cards import emoji_by_side
from hearhear.render.debate_messages import refused
from hearhear.render.messages import OutgoingMessage

_REFUSAL_KEY = "trouble"
_MOST_UNEXPECTED_ERRORS = 3
logger = logging.getLogger(__name__)


class Poster:
    def __init__(self, sender: MessageSender, platform: ChatPlatform) -> None:
        self._sender, self._platform = sender, platform
        self._unexpected_errors: Counter[tuple[str, int]] = Counter()

    async def post(
        self, record: StoredDebate, items: Iterable[Item], place: Place | None = None
    ) -> None:
        """Parts that are already posted are left as they are."""
        for item in items:
            await self._post(record, item, place or record.home)

    async def _post(self, record: StoredDebate, item: Item, place: Place) -> None:
        if item.message.card and self._sender.is_done(item.key) and self._is_unfinished(item.key):
            item = _without_card(item)
        for part, message in enumerate(parts := split_to_fit(item.message, self._platform)):
            if self._sender.is_done(item.key, part):
                continue
            phase = item.phase if part == len(parts) - 1 else None
            try:
                id = await self._show(place, item.key, part, message, phase)
            except Rejected as error:
                await self._sender.take_down(place, item.key, part)  # Its preview, if any.
                if message.card:
                    await self._post(record, _without_card(item), place)
                    return
                await self._report(record, item, error)
            else:
                for emoji in emoji_by_side(record.plan).values() if phase else ():
                    with suppress(Rejected):  # Members can still add the reaction themselves.
                        await self._platform.react(place, id, emoji)
            await self._sender.finish(item.key, part)

    def _is_unfinished(self, key: str) -> bool:
        """Whether a card that went as text, in several parts, was interrupted."""
        return any(post.key == key and not post.done for post in self._sender.posts.values())

    async def _show(
        self, place: Place, key: str, part: int, message: OutgoingMessage, phase: Phase | None
    ) -> str:
        """An unexpected error is retried a few times, and then counts as a refusal."""
        try:
            return await self._sender.show(place, key, part, message, phase)
        except (HearhearError, Superseded):
            raise
        except Exception as error:
            self._unexpected_errors[key, part] += 1
            if self._unexpected_errors[key, part] < _MOST_UNEXPECTED_ERRORS:
                raise TryAgain(type(error).__name__) from error
            logger.exception("A message could not be sent")
            raise Rejected(
                _("Something went wrong in hearhear itself. The operator's log has the details.")
            ) from error

    async def _report(self, record: StoredDebate, item: Item, error: Rejected) -> None:
        logger.warning("Debate %s: a message was refused: %s", record.id, error)
        if item.key != _REFUSAL_KEY:
            await self.post(record, [Item(_REFUSAL_KEY, refused(record.id, error.translated()))])


def _without_card(item: Item) -> Item:
    return replace(item, message=replace(item.message, card=None))
