"""Posting items whole. One that can never be posted is reported once, and passed over."""

import logging
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from hearhear.bot.debates.voting import emoji_by_side
from hearhear.bot.delivery.sender import MessageSender
from hearhear.bot.delivery.wording import Item
from hearhear.bot.platform.chat_platform import ChatPlatform, Rejected, TryAgain
from hearhear.bot.platform.scope import Place
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.errors import HearhearError
from hearhear.engine.state.log import Phase
from hearhear.render.markdown import literal
from hearhear.render.messages import OutgoingMessage
from hearhear.render.splitting import split

_TROUBLE = "trouble"
_MOST_MISHAPS = 3
logger = logging.getLogger(__name__)


def messages(item: Item, surface: ChatPlatform, spare: int = 0) -> list[OutgoingMessage]:
    *early, last = split(item.text, surface.limits.characters - spare, surface.measure)
    return [
        *(OutgoingMessage(text, item.persona) for text in early),
        OutgoingMessage(last, item.persona, item.buttons, item.files, ping=item.ping),
    ]


class Poster:
    def __init__(self, courier: MessageSender, surface: ChatPlatform) -> None:
        self._courier, self._surface = courier, surface
        self._mishaps: Counter[tuple[str, int]] = Counter()

    async def post(
        self, record: StoredDebate, items: Iterable[Item], place: Place | None = None
    ) -> None:
        """Whatever stands already is left as it is."""
        place = place or record.home
        for item in items:
            for part, message in enumerate(parts := messages(item, self._surface)):
                if self._courier.is_done(item.key, part):
                    continue
                phase = item.phase if part == len(parts) - 1 else None
                try:
                    id = await self._show(place, item.key, part, message, phase)
                except Rejected as error:
                    await self._courier.take_down(place, item.key, part)  # Its preview, if any.
                    await self._report(record, item, error)
                else:
                    for emoji in emoji_by_side(record.plan).values() if phase else ():
                        with suppress(Rejected):  # Members can still add the reaction themselves.
                            await self._surface.react(place, id, emoji)
                await self._courier.finish(item.key, part)

    async def _show(
        self, place: Place, key: str, part: int, message: OutgoingMessage, phase: Phase | None
    ) -> str:
        """A fault that no adapter foresaw may pass. If it does not, it counts as a refusal."""
        try:
            return await self._courier.show(place, key, part, message, phase)
        except (HearhearError, Superseded):
            raise
        except Exception as error:
            self._mishaps[key, part] += 1
            if self._mishaps[key, part] < _MOST_MISHAPS:
                raise TryAgain(type(error).__name__) from error
            logger.exception("A message could not be sent")
            raise Rejected("Something went wrong in hearhear itself.") from error

    async def _report(self, record: StoredDebate, item: Item, error: Rejected) -> None:
        logger.warning("Debate %s: a message was refused: %s", record.id, error)
        if item.key != _TROUBLE:
            text = (
                f"A message of debate `{record.id}` could not be posted. {literal(str(error))} "
                "Nothing is lost: the `export` command has the whole debate."
            )
            await self.post(record, [Item(_TROUBLE, text)])
