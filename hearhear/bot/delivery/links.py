"""Addresses of a debate's messages."""

from collections.abc import Iterable

from hearhear.bot.delivery.wording import key_of
from hearhear.bot.platform.chat_platform import ChatPlatform
from hearhear.bot.store.posts import Post
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.log import Speech
from hearhear.render.ballot_text import Link


def speech_links(record: StoredDebate, posts: Iterable[Post], surface: ChatPlatform | None) -> Link:
    """From the number of a speech's entry to its first message."""
    messages = {post.key: post.message for post in posts if post.part == 0}

    def link(number: int) -> str | None:
        entry = record.log[number - 1] if 0 < number <= len(record.log) else None
        if surface is None or not isinstance(entry, Speech):
            return None
        message = messages.get(key_of(record.debate(), entry))
        return surface.link(record.home, message) if message else None

    return link


def thread_link(record: StoredDebate, surface: ChatPlatform | None) -> str | None:
    return surface.link(record.home) if surface else None
