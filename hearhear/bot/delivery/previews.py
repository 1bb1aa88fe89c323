"""Showing a speech as it is written, in the message that will hold it when it is whole."""

import time
from collections.abc import Callable
from dataclasses import replace

from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.debates.previews import SpeechPreview
from hearhear.bot.delivery import wording
from hearhear.bot.delivery.poster import messages
from hearhear.bot.delivery.sender import MessageSender
from hearhear.bot.platform.chat_platform import ChatPlatform, PlaceGone, Rejected
from hearhear.bot.platform.scope import Place
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.plan import Step
from hearhear.render.messages import OutgoingMessage

_CURSOR = " ▍"


class Previews:
    def __init__(self, tenure: OwnerClaim, courier: MessageSender, surface: ChatPlatform) -> None:
        self._tenure, self._live = tenure, tenure.log
        self._courier, self._surface = courier, surface
        self._next_at = 0.0
        self._heard: SpeechPreview | None = None
        self._shown: OutgoingMessage | None = None

    async def stream(
        self, record: StoredDebate, not_before: float, moved: Callable[[], bool]
    ) -> None:
        """Returns when the debate has `moved`, or sooner where previews cannot be shown."""
        live, pause = self._live, self._surface.limits.edit_seconds
        while pause is not None:
            await live.until(moved, max(self._next_at, not_before) - time.monotonic())
            await live.until(lambda: moved() or live.preview() not in (None, self._heard))
            partial = live.preview()
            if moved() or partial is None:
                return
            try:
                await self._show(record, partial)
            except (Rejected, PlaceGone):
                return  # The whole speech will meet the same fault, and report it.
            finally:
                self._next_at = time.monotonic() + pause
            self._heard = partial

    async def withdraw_stubs(self, place: Place, floor: Step | None) -> None:
        """Take down the previews of speeches that are no longer being written."""
        coming = wording.speech_key(floor.id) if floor else None
        for post in list(self._courier.posts.values()):
            if not post.done and post.key != coming and post.key.startswith(wording.SPEECH):
                await self._courier.withdraw(place, post, OutgoingMessage(_CURSOR))
                self._heard = self._shown = None

    async def _show(self, record: StoredDebate, partial: SpeechPreview) -> None:
        key = wording.speech_key(partial.step)
        item = wording.spoken(record.debate(), key, partial.seat, partial.stage, partial.text)
        first = messages(item, self._surface, spare=len(_CURSOR))[0]
        # A long speech outgrows its first message, which then needs no more edits.
        if first == self._shown or self._courier.is_done(key):
            return
        text = first.text if first.text.endswith(("```", "~~~")) else first.text + _CURSOR
        await self._courier.show(record.home, key, 0, replace(first, text=text))
        self._shown = first
        try:
            await self._tenure.confirm()
        except Superseded:
            await self._undo(record.home, partial.step)
            raise

    async def _undo(self, place: Place, step: str) -> None:
        """A process that was frozen in mid-edit has written over the new owner's whole speech."""
        await self._live.refresh()
        debate = self._live.now.record.debate()
        for speech in debate.speeches:
            if speech.step == step:
                item = next(wording.items(debate, speech))
                await self._courier.rewrite(place, item.key, messages(item, self._surface)[0])
