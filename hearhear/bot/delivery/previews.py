"""Shows a speech as it is written, in the message that will hold it when it is whole."""

import time
from collections.abc import Callable
from dataclasses import replace

from hearhear.bot.debates.owner_claim import OwnerClaim
from hearhear.bot.debates.previews import SpeechPreview
from hearhear.bot.delivery.items import SPEECH_PREFIX, entry_items, speech_key, split_to_fit
from hearhear.bot.delivery.sender import MessageSender
from hearhear.bot.platform.chat_platform import ChatPlatform, PlaceGone, Rejected
from hearhear.bot.platform.scope import Place
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.plan import Step
from hearhear.render.debate_messages import spoken
from hearhear.render.messages import OutgoingMessage

_CURSOR = " ▍"


class Previews:
    def __init__(self, claim: OwnerClaim, sender: MessageSender, platform: ChatPlatform) -> None:
        self._claim, self._log = claim, claim.log
        self._sender, self._platform = sender, platform
        self._next_at = 0.0
        self._latest: SpeechPreview | None = None
        self._shown: OutgoingMessage | None = None

    async def stream(
        self, record: StoredDebate, not_before: float, moved: Callable[[], bool]
    ) -> None:
        """Returns when the debate has `moved`, or sooner where previews cannot be shown."""
        log, pause = self._log, self._platform.limits.edit_seconds
        while pause is not None:
            await log.until(moved, max(self._next_at, not_before) - time.monotonic())
            await log.until(lambda: moved() or log.preview() not in (None, self._latest))
            preview = log.preview()
            if moved() or preview is None:
                return
            try:
                await self._show(record, preview)
            except (Rejected, PlaceGone):
                return  # The whole speech will meet the same fault, and report it.
            finally:
                self._next_at = time.monotonic() + pause
            self._latest = preview

    async def withdraw_abandoned(self, place: Place, current: Step | None) -> None:
        """Take down the previews of speeches that are no longer being written."""
        coming = speech_key(current.id) if current else None
        for post in list(self._sender.posts.values()):
            if not post.done and post.key != coming and post.key.startswith(SPEECH_PREFIX):
                await self._sender.withdraw(place, post, OutgoingMessage(_CURSOR))
                self._latest = self._shown = None

    async def _show(self, record: StoredDebate, preview: SpeechPreview) -> None:
        key = speech_key(preview.step)
        message = spoken(record.debate(), preview.seat, preview.stage, preview.text)
        first = split_to_fit(message, self._platform, spare=len(_CURSOR))[0]
        # A long speech outgrows its first message, which then needs no more edits.
        if first == self._shown or self._sender.is_done(key):
            return
        text = first.text if first.text.endswith(("```", "~~~")) else first.text + _CURSOR
        await self._sender.show(record.home, key, 0, replace(first, text=text))
        self._shown = first
        try:
            await self._claim.confirm()
        except Superseded:
            await self._undo(record.home, preview.step)
            raise

    async def _undo(self, place: Place, step: str) -> None:
        """Restore a finished speech that this process, frozen in mid-edit, has written over."""
        await self._log.refresh()
        debate = self._log.now.record.debate()
        for speech in debate.speeches:
            if speech.step == step:
                item = next(entry_items(debate, speech))
                first = split_to_fit(item.message, self._platform)[0]
                await self._sender.rewrite(place, item.key, first)
