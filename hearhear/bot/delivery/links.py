"""Addresses of a debate's messages."""

from collections.abc import Iterable

from hearhear.bot.delivery.items import entry_key, key_of
from hearhear.bot.platform.chat_platform import ChatPlatform
from hearhear.bot.store.posts import Post
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.log import Speech
from hearhear.render.markdown import Link


def speech_links(
    record: StoredDebate, posts: Iterable[Post], platform: ChatPlatform | None
) -> Link:
    """A function from the entry number of a speech or a note to its first message's address."""
    messages = {post.key: post.message for post in posts if post.part == 0}

    def link(number: int) -> str | None:
        entry = record.log[number - 1] if 0 < number <= len(record.log) else None
        if platform is None or entry is None:
            return None
        message = messages.get(
            key_of(record.log, entry) if isinstance(entry, Speech) else entry_key(entry)
        )
        return platform.link(record.home, message) if message else None

    return link
