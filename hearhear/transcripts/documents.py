"""Reads a file that someone gives as context."""

from functools import partial

from hearhear.engine.errors import InputError
from hearhear.engine.state.options import MAX_CONTEXT
from hearhear.i18n import _
from hearhear.transcripts.chats import read_chat
from hearhear.transcripts.child_process import Caps, read_in_child
from hearhear.transcripts.extraction import extract_text

MAX_BYTES = 10_000_000
CAPS = Caps(megabytes=400, seconds=30)


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            _(
                "{file} is over the limit of {megabytes} MB.",
                megabytes=MAX_BYTES // 10**6,
                file=name,
            ),
            "context",
        )


async def read_document(name: str, data: bytes) -> str:
    check_size(name, len(data))
    try:
        return await read_in_child(name, partial(document_text, name, data), CAPS)
    except InputError as error:
        raise InputError(error.args[0], "context") from None


def document_text(name: str, data: bytes) -> str:
    """The part of `read_document` that runs in the child process."""
    text = extract_text(name, data, MAX_CONTEXT).strip()
    # A chat's JSON is mostly ids and settings, which would crowd out what was said.
    if text.startswith(("{", "[")) and (chat := read_chat(text)):
        said = (f"{speech.speaker}: {speech.text}" for speech in chat.speeches)
        text = "\n\n".join([chat.topic, *said]).strip()
    if not text:
        raise InputError(_("{file} has no text in it; I can't read scans or pictures.", file=name))
    if len(text) > MAX_CONTEXT:
        raise InputError(
            _(
                "{file} is over the limit of {limit} characters for context.",
                limit=MAX_CONTEXT,
                file=name,
            )
        )
    return text
