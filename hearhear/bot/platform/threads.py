"""Reads people's thread as material for a debate, within limits, on any platform."""

from collections.abc import AsyncIterable, Awaitable, Callable, Sequence
from typing import NamedTuple

from hearhear.bot.platform.scope import Material
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import MAX_CONTEXT, Excerpt
from hearhear.i18n import _, ngettext

_MOST_FILES = 10
_MOST_CHARACTERS = MAX_CONTEXT * 3 // 4
"""Leaves room for the context and the files that the member gave."""


class ThreadMessage(NamedTuple):
    words: Excerpt
    files: Sequence[Callable[[], Awaitable[str]]]
    """Each fetches one document's text."""


async def read_thread(messages: AsyncIterable[ThreadMessage], *, whole: bool) -> Material:
    """`whole` is whether the platform gave every message."""
    read, subject, size, files = list[Excerpt](), None, 0, 0
    async for words, documents in messages:
        subject = words.text if subject is None else subject
        if (files := files + len(documents)) > _MOST_FILES:
            whole = False
            break
        text = "\n".join([words.text, *[await _text_of(each) for each in documents]])
        if (size := size + len(words.name) + len(text) + 4) > _MOST_CHARACTERS:
            whole = False
            break
        read.append(words.model_copy(update={"text": text}))
    return Material((), read, subject or "", "" if whole else _caveat(len(read)))


def _caveat(read: int) -> str:
    if not read:
        return _("I could read none of this thread.")
    return ngettext(
        "I could read only the first {count} message of this thread.",
        "I could read only the first {count} messages of this thread.",
        read,
    )


async def _text_of(document: Callable[[], Awaitable[str]]) -> str:
    try:
        return await document()
    except InputError as error:  # Nobody chose this file, so it stops nothing.
        return f"(An attachment is left out: {error})"
