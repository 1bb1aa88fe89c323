"""Reads WebVTT and SRT captions that name speakers with voice tags, `Name:` or `[Name]`."""

import html
import re
from collections.abc import Collection
from dataclasses import replace

from hearhear.transcripts.dialogue import read_dialogue
from hearhear.transcripts.transcript import Transcript

_TIMING = re.compile(
    r"^[ \t]*[\d:]+:\d\d?(?:[.,]\d+)?[ \t]*--?>[ \t]*[\d:]+:\d\S*(?: +\w+:\S+)*[ \t]*$",
    re.MULTILINE,
)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]{1,80})>", re.IGNORECASE)
_STYLING = re.compile(
    r"</?(?:[biucv]|font|lang|ruby|rt)\b[^>]{0,200}>|<[\d:.]+>|\{\\[^}]{0,80}\}", re.IGNORECASE
)
_SOUND = re.compile(
    r"[\[(](?:applause|laughter|laughs|music|inaudible|crosstalk|silence|cheering|bell)[\])]",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"^\[([^\]:]{1,60})\]:?\s*(?=\S)")


def are_captions(text: str) -> bool:
    return _TIMING.search(text) is not None


def read_captions(text: str, known: Collection[str], *, both_named: bool) -> Transcript:
    head, *cues = _TIMING.split(text)
    lines = _header(head)
    voices = {html.unescape(name) for name in _VOICE.findall(text)}
    for position, cue in enumerate(cues, 1):
        for line in _VOICE.sub(r"\n\1: ", _cue_text(cue, last=position == len(cues))).split("\n"):
            plain = _SOUND.sub("", html.unescape(_STYLING.sub("", line)))
            lines.append(_BRACKETED.sub(r"\1: ", plain.strip().lstrip(">- ")))
    transcript = read_dialogue("\n".join(lines), {*known, *voices}, both_named=both_named)
    # Captions break lines to fit the screen, so the breaks are dropped.
    joined = (replace(said, text=" ".join(said.text.split())) for said in transcript.speeches)
    return replace(transcript, speeches=tuple(joined))


def _header(head: str) -> list[str]:
    """A title may follow WEBVTT, and a NOTE may give the topic."""
    blocks = re.split(r"\n\s*\n", _without_identifier(head))
    kept = "\n".join(block for block in blocks if not block.startswith(("STYLE", "REGION")))
    plain = re.sub(
        r"(?im)^\s*(?:WEBVTT(?: FILE)?[ \t-]*|NOTE\b[ \t]*|(?:Kind|Language): .*)", "", kept
    )
    return plain.split("\n")


def _cue_text(cue: str, *, last: bool) -> str:
    blocks = re.split(r"\n\s*\n", cue if last else _without_identifier(cue))
    return "\n".join(block for block in blocks if not re.match(r"NOTE(?:\s|$)", block))


def _without_identifier(text: str) -> str:
    """Drops the next cue's identifier: a last line that is a number or follows a blank line."""
    return re.sub(r"(?:\n[ \t]*\n[^\n]+\n|(?:^|\n)[ \t]*\d+\s*)\Z", "\n", text)
