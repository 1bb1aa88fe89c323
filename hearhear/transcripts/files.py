"""Reads the debates in a file. Its kind is recognised by its contents, not its name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hearhear.engine.errors import InputError
from hearhear.engine.state.options import MAX_CONTEXT, MAX_TOPIC
from hearhear.engine.text.decoding import read_text
from hearhear.render.markdown import one_line
from hearhear.transcripts.captions import are_captions, read_captions
from hearhear.transcripts.dialogue import read_dialogue
from hearhear.transcripts.own_exports import read_export
from hearhear.transcripts.records import are_records, read_records
from hearhear.transcripts.sides import with_sides
from hearhear.transcripts.transcript import Transcript

MAX_FILE_BYTES = 50_000_000
MAX_CHARACTERS = 1_000_000
MAX_SPEECHES = 2_000
MAX_SPEAKERS = 50
MAX_SIDES = 12
UNTITLED = "Untitled debate"


def read_transcripts(
    path: Path, *, topic: str | None = None, pro: Sequence[str] = (), con: Sequence[str] = ()
) -> list[Transcript]:
    """All the debates in a file, checked before any is judged. Names may have commas between."""
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB. Split it.", "file")
    if topic and len(topic) > MAX_TOPIC:
        raise InputError(f"A topic may have {MAX_TOPIC:,} characters. Shorten it.", "topic")
    pro, con = _names(pro), _names(con)
    transcripts = []
    for place, found in _parse(_tidy(read_text(path)), str(path), pro, con):
        _require_judgeable(found, place)
        title = one_line(topic or found.topic, MAX_TOPIC) or UNTITLED
        transcripts.append(with_sides(replace(found, topic=title), place, pro, con))
    return transcripts


def _parse(
    text: str, file: str, pro: Sequence[str], con: Sequence[str]
) -> Iterator[tuple[str, Transcript]]:
    if are_records(text):
        yield from read_records(text, file)
    elif len(text) > 4 * MAX_CHARACTERS:
        raise _too_large(file, "characters", MAX_CHARACTERS)
    elif export := read_export(text):
        yield file, export
    else:
        read = read_captions if are_captions(text) else read_dialogue
        yield file, read(text, [*pro, *con], both_named=bool(pro and con))


def _tidy(text: str) -> str:
    """Removes invisible characters, colour codes and a code fence round the whole text."""
    visible = re.sub(r"[\ufeff\u200b\u200e\u200f\x1a]|\x1b\[[\d;]*m", "", text)
    if fenced := re.fullmatch(r"```\w*\n((?:(?!\n```).)*)\n```", visible.strip(), re.DOTALL):
        visible = fenced[1]
    return unicodedata.normalize("NFC", re.sub("[\xa0\u202f]", " ", visible))


def _names(given: Sequence[str]) -> list[str]:
    return [name.strip() for each in given for name in each.split(",") if name.strip()]


def _require_judgeable(transcript: Transcript, place: str) -> None:
    speeches = transcript.speeches
    if not speeches:
        raise InputError(
            f"{place} has no speeches that I can find. Begin each speech with its speaker's name "
            "and a colon, such as `Pro: …`.",
            "file",
        )
    for what, count, limit in (
        ("characters", sum(len(said.text) for said in speeches), MAX_CHARACTERS),
        ("characters of context", len(transcript.context), MAX_CONTEXT),
        ("speeches", len(speeches), MAX_SPEECHES),
        ("speakers", len({said.speaker.casefold() for said in speeches}), MAX_SPEAKERS),
        ("sides", len(transcript.sides), MAX_SIDES),
    ):
        if count > limit:
            raise _too_large(place, what, limit)


def _too_large(place: str, what: str, limit: int) -> InputError:
    return InputError(f"{place} has more than {limit:,} {what}. Judge it in parts.", "file")
