"""Reads the label that opens a speech, such as `[00:12] **Ann (Pro):**`."""

import re
from dataclasses import dataclass

from hearhear.transcripts.sides import side_named

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d++)?(?: ?[AaPp](?:[Mm]\b|\. ?[Mm]\.))?"
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_MOMENT = rf"(?:{_DATE}[ ,T]++)?{_CLOCK}(?:Z| UTC)?(?: ?(?:-|–|-->) ?{_CLOCK})?"
TIME = rf"(?:[\[(]{_MOMENT}[\])]|{_MOMENT})"
_LEAD = re.compile(
    rf"\s*+(?:#++\s++|[-+•–—]\s*+|\*\s++|>>\s*+|\d{{1,3}}[.)]\s++)?"
    rf"(?:[*_]*+{TIME}[*_]*+[\s|:–—-]*)?(?:[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f]+\s*|@)?"
)
# As chat programs and transcribers name a speaker. Each stands for "Ann:".
_CHAT_STYLES = re.compile(
    rf"\[(?P<transcriber>[^\W\d][^\]:]{{0,59}})\](?::(?!\s*+<?https?:)|\s++{TIME}\s*+$)"
    r"|<(?P<irc>[^\W\d][\w .'-]{0,59})>\s"
    r"|From\s++(?P<zoom>[^:]{1,60}?)\s++[Tt]o\s++Everyone\s*+:"
    rf"|(?P<discord>[^:]{{1,60}}?) — (?:Today|Yesterday) at {TIME}\s*$"
)
# Runs of spaces and stars are matched possessively: backtracking into them takes seconds.
_LABEL = re.compile(
    r"[*_]*+(?P<name>[^\W_][^:：()\[\]*!?\"“”]{0,59}?)[*_]*+\s*+"
    rf"(?P<asides>(?:(?:[\[(][^\])]{{1,60}}[\])]|[-–—,]?\s*+{TIME})[*_]*+\s*+){{0,3}})"
    r"(?:(?P<colon>[:：])(?!//|\d\d\b)(?:[*_]++(?=\s|$))?\s*|$)"
)
_STAGE = re.compile(
    r"\b(?:opening|closing|rebuttal|constructive|summary|statement|speech|remarks|round \d+"
    r"|cont(?:inued|['’]d)|cross[- ]ex\w*)\b",
    re.IGNORECASE,
)
_PERSON = re.compile(r"[^\W\d_a-z][^\W\d_]*\.?(?:[ '’-][^\W\d_a-z][^\W\d_]*\.?){0,3}")
_LEADING_TIME = re.compile(rf"^[\[(]{_MOMENT}[\])]\s*")


@dataclass(frozen=True)
class Label:
    name: str
    rest: str
    """What follows on the same line."""
    side: str | None
    """The side that the label states, if it states one."""
    stage: str
    """Opening, rebuttal or closing, if the label says so."""
    affiliated: bool
    """It has a tag that is no side, such as the party in `Ann (Lab)`."""
    marked: bool
    """Whether it has a colon or a time. Without either, it counts only if the name is known."""


def read_label(line: str) -> Label | None:
    lead = _LEAD.match(line)
    start = lead.end() if lead else 0
    if styled := _CHAT_STYLES.match(line, start):
        line, start = f"{styled[styled.lastindex or 0]}: {line[styled.end() :]}", 0
    found = _LABEL.match(line.rstrip(), start)
    if found is None:
        return None
    # "Ann - Pro", "Ann (Pro, opening)", "Opening (Pro)" and "Pro opening" all name a side.
    whole, asides = (" ".join(found[part].split()) for part in ("name", "asides"))
    parts = re.split(r" [-–—|·] |, |[\[\](),;]", f"{whole}({asides}")
    parts = [part for part in (_STAGE.sub("", part).strip(" *_") for part in parts) if part]
    side = next((side for side in map(side_named, parts) if side is not None), None)
    timed = re.search(TIME, asides) is not None
    stage = re.search(r"\b(?:opening|rebuttal|closing)\b", f"{whole} {asides}".lower())
    # In "Pro (Ann)" the speaker is Ann, who may later go by her name alone.
    people = (p for p in parts if side_named(p) is None and (p is parts[0] or _PERSON.fullmatch(p)))
    return Label(
        name=whole if side is None else next(people, parts[0]),
        rest=_LEADING_TIME.sub("", line[found.end() :].strip()),
        side=side,
        stage=stage[0] if stage and side else "",
        affiliated=side is None and any(part[0].isalpha() for part in parts[1:]),
        marked=bool(found["colon"]) or timed,
    )
