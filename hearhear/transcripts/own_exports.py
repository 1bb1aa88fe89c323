"""Reads hearhear's own Markdown, text and HTML exports, without their ballot and votes.

An export that is not in English names its language after the debate's id. It is read by its
layout, and needs its catalogue only for the context and the names of formats, sides and stages.
"""

import html
import re
from collections.abc import Callable, Iterable
from textwrap import dedent

from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.planning.sides import title_of
from hearhear.engine.state.plan import Side
from hearhear.i18n import ENGLISH, _, current_locale, in_language, pgettext
from hearhear.render.names import format_name, stage_name
from hearhear.transcripts.sides import side_named
from hearhear.transcripts.transcript import NO_SIDE, ImportedSpeech, Transcript

Spoken = tuple[str, str, str, str]
"""The speaker, the side's label, the stage and the text."""

_QUOTE = r"((?:>.*(?:\n|\Z)\n*)+)"
_STAMP = r"^\[[\d: -]{19}\] "
_TAGGED = r"hearhear \S+ · (?P<language>[a-z]{2,3}(?:-\w+)*)"
_PAGE_MARK = rf"^<dt>(?:[^<]+</dt><dd>{_TAGGED}<|Debate</dt><dd>hearhear \S+)"
_FACTS = ("Debate", "Format", "Status", "Started", "Models", "Temperature", "Usage")
"""In an export's order. The topic may stand before them, and the sides follow."""


def is_own_page(text: str) -> bool:
    return re.search(_PAGE_MARK, text, re.MULTILINE) is not None


def read_export(text: str) -> Transcript | None:
    """None if `text` is not one of hearhear's exports."""
    readers: dict[str, Callable[[str], Transcript]] = {
        rf"^- (?:[^:\n]+: {_TAGGED}\s*$|Debate: hearhear \S+)": _markdown,
        rf"^(?:\w[^:\n]*: {_TAGGED}\s*$|Debate: hearhear \S+)": _text_log,
        _PAGE_MARK: _page,
    }
    marks = {re.search(mark, text, re.MULTILINE): read for mark, read in readers.items()}
    first = min(filter(None, marks), key=lambda mark: mark.start(), default=None)
    if first is None:
        return None
    with in_language(first["language"]):
        return marks[first](text)


def _markdown(text: str) -> Transcript:
    def plain(escaped: str) -> str:
        return html.unescape(re.sub(r"\\([\\`*_~\[\]#])", r"\1", escaped))

    def unquoted(block: str) -> str:
        return html.unescape(re.sub(r"(?m)^> ?", "", block))

    head = re.split(r"(?m)^## ", text, maxsplit=1)[0]
    heading = re.escape(_("Context"))
    speech = rf"(?m)^### .*\d.*\s+\*\*(.*)\*\* · (.*) · (.*)\s+{_QUOTE}"
    facts = _in_english(re.findall(r"(?m)^- (.*?): (.*)", plain(head)))
    unescaped = plain(text)
    return _transcript(
        topic=plain(_last(r"(?m)^# (.*)", head)),
        context=unquoted(_last(rf"(?m)^## {heading}\s+{_QUOTE}", text)),
        facts=[_whole_label(fact, unescaped, "** · {} · ") for fact in facts],
        spoken=[
            (plain(name), plain(side), plain(stage), unquoted(body))
            for name, side, stage, body in re.findall(speech, text)
        ],
    )


def _text_log(text: str) -> Transcript:
    head = re.split(f"(?m){_STAMP}", text, maxsplit=1)[0]
    facts, heading = _in_english(re.findall(r"(?m)^(\S.*?): (.*)", head)), re.escape(_("Context"))
    facts = [_whole_label(fact, text, " ({}, ") for fact in facts]
    labels = "|".join(map(re.escape, [_("no side"), *_claims(facts)]))
    speech = rf"(?m){_STAMP}(.*) \(({labels}), (.*)\): *\n((?:(?:(?:    |\t).*| *)(?:\n|\Z))+)"
    context = _last(rf"(?m){_STAMP}\* {heading}\s*\n((?: *\|.*\n+)+)", text)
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
        context=plain(_last(r"(?s)<summary>[^<]*</summary><div[^>]*>(.*?)</div>", text)),
        facts=_in_english([(plain(name), plain(value)) for name, value in facts]),
        spoken=[
            (plain(name), plain(side), plain(stage), plain(body))
            for name, side, stage, body in re.findall(speech, text)
        ],
    )


def _transcript(
    topic: str, context: str, facts: list[tuple[str, str]], spoken: Iterable[Spoken]
) -> Transcript:
    format, stages, labels = _english_names(dict(facts).get("Format", "").strip())
    sides: dict[str, Side] = {}
    for label, claim in _claims(facts).items():
        english = labels.get(label, label)
        id = side_named(english) or "-".join(re.findall(r"\w+", english.lower()))
        free = id and all(side.id != id for side in sides.values())
        sides[label] = Side(id=id if free else f"side-{len(sides) + 1}", label=label, claim=claim)
    return Transcript(
        speeches=tuple(
            ImportedSpeech(
                name,
                text.strip(),
                sides[side].id if side in sides else NO_SIDE,
                stages.get(stage.strip(), stage.strip()),
            )
            for name, side, stage, text in spoken
        ),
        topic=topic.strip(),
        context=context.strip(),
        sides=tuple(sides.values()),
        format=format,
        language="" if current_locale() == ENGLISH else current_locale(),
    )


def _in_english(facts: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Gives the facts the names that an English export has."""
    at = next((n for n, fact in enumerate(facts) if re.fullmatch(_TAGGED, fact[1].strip())), None)
    if at is None:
        return facts
    values = [fact[1] for fact in facts]
    return [
        *(("Topic", topic) for topic in values[:at]),
        *zip(_FACTS, values[at:], strict=False),
        *((f"Side {label}", claim) for label, claim in facts[at + len(_FACTS) :]),
    ]


def _whole_label(fact: tuple[str, str], text: str, header: str) -> tuple[str, str]:
    """A side's label may hold a colon, as in `Plan A: build`. Its speeches' headers show that."""
    name, value = fact
    rest, colon, claim = value.partition(": ")
    whole = f"{name}: {rest}"
    is_label = name.startswith("Side ") and colon and header.format(whole[5:]) in text
    return (whole, claim) if is_label else fact


def _english_names(format: str) -> tuple[str, dict[str, str], dict[str, str]]:
    """The format's own name, and those of stages and sides by their translations."""
    if current_locale() == ENGLISH:
        return format, {}, {}
    # Its own comes last, and so prevails where two stages have one translation.
    formats = sorted(Catalog().formats(), key=lambda each: format_name(each.name) == format)
    stages = (step.stage for each in formats for step in each.steps)
    labels = (side.label or title_of(side.id) for each in formats for side in each.fixed_sides)
    return (
        formats[-1].name if format_name(formats[-1].name) == format else format,
        {stage_name(stage): stage for stage in stages},
        {pgettext("side", label): label for label in labels},
    )


def _claims(facts: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each side's claim, by the side's label."""
    return {name[5:]: claim.strip() for name, claim in facts if name.startswith("Side ")}


def _last(pattern: str, text: str) -> str:
    return "".join(re.findall(pattern, text)[-1:])
