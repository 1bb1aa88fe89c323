"""Reads the debates in a file. Its kind is recognised by its contents, not its name."""

import asyncio
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from hearhear.engine.errors import InputError
from hearhear.engine.state.options import MAX_CONTEXT, MAX_TOPIC
from hearhear.i18n import N_, _, sentences
from hearhear.render.markdown import one_line
from hearhear.transcripts.captions import are_captions, read_captions
from hearhear.transcripts.chats import read_chat
from hearhear.transcripts.child_process import Caps, read_in_child
from hearhear.transcripts.dialogue import read_dialogue
from hearhear.transcripts.extraction import extract_text
from hearhear.transcripts.own_exports import read_export
from hearhear.transcripts.records import are_records, read_records
from hearhear.transcripts.sides import with_sides
from hearhear.transcripts.tables import read_table
from hearhear.transcripts.transcript import Transcript

MAX_FILE_BYTES = 50_000_000
MAX_CHARACTERS = 1_000_000
MAX_SPEECHES = 2_000
MAX_SPEAKERS = 50
MAX_SIDES = 12
CAPS = Caps(megabytes=2_000, seconds=120)
UNTITLED = N_("Untitled debate")
_TOO_LONG = N_("{file} has more than {limit} characters.")
_MAX_TEXT = 4 * MAX_CHARACTERS
"""The longest text that can hold one debate, with its labels, times and markup."""


async def read_transcripts(
    path: Path, *, topic: str | None = None, pro: Sequence[str] = (), con: Sequence[str] = ()
) -> list[Transcript]:
    """All the debates in a file, checked before any is judged. Names may have commas between."""
    data = await asyncio.to_thread(_read_bytes, path)
    parse = partial(parse_transcripts, str(path), data, topic=topic, pro=pro, con=con)
    return await read_in_child(str(path), parse, CAPS)


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(
            _("I can't read {file}: {reason}.", file=str(path), reason=error.strerror)
        ) from error
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            _(
                "{file} is over {megabytes} MB. Split it.",
                file=str(path),
                megabytes=MAX_FILE_BYTES // 10**6,
            ),
            "file",
        )
    return data


def parse_transcripts(
    file: str,
    data: bytes,
    *,
    topic: str | None = None,
    pro: Sequence[str] = (),
    con: Sequence[str] = (),
) -> list[Transcript]:
    """The part of `read_transcripts` that runs in the child process."""
    if topic and len(topic) > MAX_TOPIC:
        raise InputError(
            _("A topic may have {limit} characters. Shorten it.", limit=MAX_TOPIC), "topic"
        )
    pro, con = _names(pro), _names(con)
    transcripts = []
    text = extract_text(file, data, _MAX_TEXT, keep_own_page=True)
    for place, found in _parse(_tidy(text), file, pro, con):
        _require_judgeable(found, place)
        title = one_line(topic or found.topic, MAX_TOPIC) or _(UNTITLED)
        transcripts.append(with_sides(replace(found, topic=title), place, pro, con))
    return transcripts


def _parse(
    text: str, file: str, pro: Sequence[str], con: Sequence[str]
) -> Iterator[tuple[str, Transcript]]:
    known, both_named = [*pro, *con], bool(pro and con)
    chat = read_chat(text.strip())
    # WhatsApp marks its notices with U+200E, so that could not go earlier.
    text = text.replace("\u200e", "")
    if chat:
        yield file, chat
    elif are_records(text):
        yield from read_records(text, file)
    elif len(text) > _MAX_TEXT:
        raise _too_large(file, _TOO_LONG, MAX_CHARACTERS)
    elif export := read_export(text):
        yield file, export
    elif are_captions(text):
        yield file, _with_speakers(read_captions(text, known, both_named=both_named), file)
    elif debates := read_table(text, file):
        yield from ((file, debate) for debate in debates)
    else:
        yield file, read_dialogue(text, known, both_named=both_named)


def _with_speakers(captions: Transcript, file: str) -> Transcript:
    if len({said.speaker for said in captions.speeches}) < 2:
        raise InputError(
            _(
                "{file} has captions that do not say who is speaking. Export them with "
                "speakers' names, or add `Name:` wherever the speaker changes.",
                file=file,
            ),
            "file",
        )
    return captions


def _tidy(text: str) -> str:
    """Removes invisible characters, and a code fence round the whole text."""
    visible = re.sub(r"[\ufeff\u200b\u200f\u202a\u202c\x1a]", "", text)
    if fenced := re.fullmatch(r"```\w*\n((?:(?!\n```).)*+)\n```", visible.strip(), re.DOTALL):
        visible = fenced[1]
    return unicodedata.normalize("NFC", re.sub("[\xa0\u202f]", " ", visible))


def _names(given: Sequence[str]) -> list[str]:
    return [name.strip() for each in given for name in each.split(",") if name.strip()]


def _require_judgeable(transcript: Transcript, place: str) -> None:
    speeches = transcript.speeches
    if not speeches:
        raise InputError(
            _(
                "{file} has no speeches that I can find. Begin each speech with its speaker's "
                "name and a colon, such as `Pro: …`, or head a table's columns `speaker` and "
                "`text`.",
                file=place,
            ),
            "file",
        )
    for fault, count, limit in (
        (_TOO_LONG, sum(len(said.text) for said in speeches), MAX_CHARACTERS),
        (
            N_("{file} has more than {limit} characters of context."),
            len(transcript.context),
            MAX_CONTEXT,
        ),
        (N_("{file} has more than {limit} speeches."), len(speeches), MAX_SPEECHES),
        (
            N_("{file} has more than {limit} speakers."),
            len({said.speaker.casefold() for said in speeches}),
            MAX_SPEAKERS,
        ),
        (N_("{file} has more than {limit} sides."), len(transcript.sides), MAX_SIDES),
    ):
        if count > limit:
            raise _too_large(place, fault, limit)


def _too_large(place: str, fault: str, limit: int) -> InputError:
    return InputError(sentences(_(fault, file=place, limit=limit), _("Judge it in parts.")), "file")
