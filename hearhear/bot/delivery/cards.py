"""Keeps a debate's posted cards current, with few edits, whether or not the debate is running."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from cachetools import LRUCache

from hearhear.bot.background import Background
from hearhear.bot.delivery.items import ENDING_PREFIX, ending_key, mark_of
from hearhear.bot.delivery.links import speech_links
from hearhear.bot.platform.chat_platform import (
    ChatPlatform,
    MessageGone,
    PlaceGone,
    Rejected,
    TryAgain,
)
from hearhear.bot.platform.registry import PlatformRegistry
from hearhear.bot.retry import retry
from hearhear.bot.store import Store
from hearhear.bot.store.posts import HEADLINE, Post
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.debate import Votes
from hearhear.i18n import _, in_language, pgettext
from hearhear.render import debate_cards, debate_messages, decisions
from hearhear.render.messages import OutgoingMessage

PAUSES_BETWEEN_EDITS = 5
"""In units of `HEARHEAR_RETRY_SECONDS`, and so five seconds."""


def topic_card(record: StoredDebate, votes: Votes | None = None) -> OutgoingMessage:
    concluded = record.concluded()
    ended = concluded.debate() if concluded else None
    # The bot's own name as a starter, and its extra buttons, are stored in English.
    starter = record.starter_name if record.starter else _(record.starter_name)
    card = debate_cards.topic(record.debate(votes), ended, starter)
    if extras := record.headline:
        more = (replace(each, label=pgettext("button", each.label)) for each in extras.buttons)
        return replace(card, buttons=(*card.buttons, *more), ping_group=extras.ping_group)
    return card


class CardUpdater:
    def __init__(
        self, store: Store, platforms: PlatformRegistry, background: Background, first_pause: float
    ) -> None:
        self._store, self._platforms, self._background = store, platforms, background
        self._first_pause = first_pause
        self._waiting: set[str] = set()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._shown: LRUCache[str, int] = LRUCache(4096)
        """By mark, a hash of what the message is known to show."""

    def note_posted(self, debate: str, key: str, message: OutgoingMessage) -> None:
        self._shown[mark_of(debate, key)] = _digest(message)

    def refresh_soon(self, debate: str) -> None:
        """However much changes in the meantime, it takes one edit of each card."""
        if debate not in self._waiting:
            self._waiting.add(debate)
            self._background.start(self._refresh_later(debate))

    async def _refresh_later(self, debate: str) -> None:
        await asyncio.sleep(PAUSES_BETWEEN_EDITS * self._first_pause)
        self._waiting.remove(debate)
        await retry(lambda: self.refresh(debate), TryAgain, self._first_pause, attempts=6)

    async def refresh(self, debate: str) -> None:
        """Shows what is stored now, so it is safe from any process. Raises `TryAgain`."""
        async with self._locks.setdefault(debate, asyncio.Lock()):
            record = await self._store.archive.get(debate)
            platform = record and self._platforms.get(record.scope.platform)
            if not (record and platform):
                return
            posts = await self._store.posts.of(debate)
            votes = (await self._store.votes.count([debate]))[debate]
            # Whoever's vote or command led here, the cards are in the debate's language.
            with in_language(record.plan.audience_language):
                cards = _cards(record, votes, posts, platform)
            in_parts = {post.key for post in posts if post.part}
            for post in posts:
                if post.key in cards and post.done and post.key not in in_parts:
                    await self._edit(platform, record, post, cards[post.key])

    async def _edit(
        self, platform: ChatPlatform, record: StoredDebate, post: Post, message: OutgoingMessage
    ) -> None:
        mark, place = mark_of(record.id, post.key), record.place_of(post)
        if post.message is None or self._shown.get(mark) == _digest(message):
            return
        message = replace(message, mark=mark)
        with suppress(Rejected, PlaceGone):
            try:
                await platform.edit(place, post.message, message)
            except Rejected as refusal:
                if isinstance(refusal, MessageGone) or not message.card:
                    raise
                await platform.edit(place, post.message, replace(message, card=None))
        self._shown[mark] = _digest(message)


def _cards(
    record: StoredDebate, votes: Votes, posts: list[Post], platform: ChatPlatform
) -> dict[str, OutgoingMessage]:
    """By the key of the post that should show each."""
    cards = {HEADLINE: topic_card(record, votes)}
    # An earlier release posted its ballot as a persona, which an edit would lose on Slack.
    if (ended := record.concluded()) and record.plan.version > 1:
        link = speech_links(ended, posts, platform)
        earlier = (post.key for post in posts if post.key.startswith(ENDING_PREFIX))
        cards |= dict.fromkeys(earlier if record.plan.decides else (), decisions.replaced())
        cards[ending_key(ended.log)] = debate_messages.ending(ended.debate(votes), link)
    return cards


def _digest(message: OutgoingMessage) -> int:
    return hash((message.text, *(button.id for button in message.buttons)))
