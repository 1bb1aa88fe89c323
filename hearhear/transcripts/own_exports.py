"""Reads hearhear's own Markdown, text and HTML exports, without their ballot and votes."""

import html
import re
from collections.abc import Callable, Iterable
from textwrap import dedent

from hearhear.engine.state.plan import Side
from hearhear.transcripts.sides import side_named
from hearhear.transcripts.transcript import NO_SIDE, ImportedSpeech, Transcript

Spoken = tuple[str, str, str, str]
"""The speaker, the side's label, the stage and the text."""

_QUOTE = r"((?:>.*(?:\n|\Z)\n*)+)"
_STAMP = r"^\[[\d: -]{19}\] "
_PAGE_MARK = r"^<dt>Debate</dt><dd>hearhear \S+"


def is_own_page(text: str) -> bool:
    return re.search(_PAGE_MARK, text, re.MULTILINE) is not None


def read_export(text: str) -> Transcript | None:
    """None if `text` is not one of hearhear's exports."""
    readers: dict[str, Callable[[str], Transcript]] = {
        r"^- Debate: hearhear \S+": _markdown,
        r"^Debate: hearhear \S+": _text_log,
        _PAGE_MARK: _page,
    }
    marks = {re.search(mark, text, re.MULTILINE): read for mark, read in readers.items()}
    found = [(mark.start(), read) for mark, read in marks.items() if mark]
    return min(found, key=lambda each: each[0])[1](text) if found else None


def _markdown(text: str) -> Transcript:
    def plain(escaped: str) -> str:
        return html.unescape(re.sub(r"\\([\\`*_~\[\]#])", r"\1", escaped))

    def unquoted(block: str) -> str:
        return html.unescape(re.sub(r"(?m)^> ?", "", block))

    head = re.split(r"(?m)^## ", text, maxsplit=1)[0]
    speech = rf"(?m)^### Speech \d+\s+\*\*(.*)\*\* · (.*) · (.*)\s+{_QUOTE}"
    return _transcript(
        topic=plain(_last(r"(?m)^# (.*)", head)),
        context=unquoted(_last(rf"(?m)^## Context\s+{_QUOTE}", text)),
        facts=re.findall(r"(?m)^- (.*?): (.*)", plain(head)),
        spoken=[
            (plain(name), plain(side), plain(stage), unquoted(body))
            for name, side, stage, body in re.findall(speech, text)
        ],
    )


def _text_log(text: str) -> Transcript:
    facts = re.findall(r"(?m)^(\w.*?): (.*)", re.split(f"(?m){_STAMP}", text, maxsplit=1)[0])
    labels = "|".join(map(re.escape, ["no side", *_claims(facts)]))
    speech = rf"(?m){_STAMP}(.*) \(({labels}), (.*)\): *\n((?:(?:(?:    |\t).*| *)(?:\n|\Z))+)"
    context = _last(rf"(?m){_STAMP}\* Context\s*\n((?: *\|.*\n+)+)", text)
    return _transcript(
        topic=dict(facts).get("Topic", ""),
        context=re.sub(r"(?m)^ *\| ?", "", context),
        facts=facts,
        spoken=[
            (name, side, stage, dedent(body))
            for name, side, stage, body in re.findall(speech, text)
        ],
    )


def _page(text: str) -> Transcript:
    def plain(markup: str) -> str:
        return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</p>\n", "\n\n", markup)))

    speech = r"(?s)<h3>[^<]*<b>([^<]*)</b> · ([^<]*) · ([^<]*)</h3>\s*<div[^>]*>(.*?)</div>"
    facts = re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", text)
    return _transcript(
        topic=plain(_last(r"<title>([^<]*)</title>", text)),
        context=plain(_last(r"(?s)<summary>Context</summary><div[^>]*>(.*?)</div>", text)),
        facts=[(plain(name), plain(value)) for name, value in facts],
        spoken=[
            (plain(name), plain(side), plain(stage), plain(body))
            for name, side, stage, body in re.findall(speech, text)
        ],
    )


def _transcript(
    topic: str, context: str, facts: list[tuple[str, str]], spoken: Iterable[Spoken]
) -> Transcript:
    sides: dict[str, Side] = {}
    for label, claim in _claims(facts).items():
        id = side_named(label) or "-".join(re.findall(r"\w+", label.lower()))
        free = id and all(side.id != id for side in sides.values())
        sides[label] = Side(id=id if free else f"side-{len(sides) + 1}", label=label, claim=claim)
    return Transcript(
        speeches=tuple(
            ImportedSpeech(
                name, text.strip(), sides[side].id if side in sides else NO_SIDE, stage.strip()
            )
            for name, side, stage, text in spoken
        ),
        topic=topic.strip(),
        context=context.strip(),
        sides=tuple(sides.values()),
        format=dict(facts).get("Format", "").strip(),
    )


def _claims(facts: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each side's claim, by the side's label."""
    return {name[5:]: claim.strip() for name, claim in facts if name.startswith("Side ")}


def _last(pattern: str, text: str) -> str:
    return "".join(re.findall(pattern, text)[-1:])
