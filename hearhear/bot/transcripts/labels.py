"""The label that opens a speech, in the ways that people type it: `[00:12] **Ann (Pro):** …`."""

import re
from dataclasses import dataclass

from hearhear.bot.transcripts.sides import side_named

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm]\b)?"
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_MOMENT = rf"(?:{_DATE}[ ,T]+)?{_CLOCK}(?:Z| UTC)?(?: ?(?:-|–|-->) ?{_CLOCK})?"
TIME = rf"(?:[\[(]{_MOMENT}[\])]|{_MOMENT})"
_LEAD = re.compile(
    rf"\s*(?:#+\s+|[-+•–—]\s*|\*\s+|\d{{1,3}}[.)]\s+)?(?:[*_]*{TIME}[*_]*[\s|:–—-]*)?"
)
_LABEL = re.compile(
    r"[*_]*(?P<name>[^\W_][^:：()\[\]*!?\"“”]{0,59}?)[*_]*\s*"
    rf"(?P<asides>(?:(?:[\[(][^\])]{{1,60}}[\])]|[-–—,]?\s*{TIME})[*_]*\s*){{0,3}})"
    r"(?:(?P<colon>[:：])(?!//|\d\d\b)(?:[*_]+(?=\s|$))?\s*|$)"
)
_STAGE = re.compile(
    r"\b(?:opening|closing|rebuttal|constructive|summary|statement|speech|remarks|round \d+)\b",
    re.IGNORECASE,
)
_LEADING_TIME = re.compile(rf"^[\[(]{_MOMENT}[\])]\s*")


@dataclass(frozen=True)
class Label:
    name: str
    rest: str
    """What follows on the same line."""
    side: str | None
    """Where the name, or an aside to it, tells."""
    marked: bool
    """By a colon or a time stamp. A bare line is a label only if its name is known."""


def read_label(line: str) -> Label | None:
    lead = _LEAD.match(line)
    found = _LABEL.match(line.rstrip(), lead.end() if lead else 0)
    if found is None:
        return None
    # "Ann - Pro", "Ann (Pro, opening)", "Opening (Pro)" and "Pro opening" all name a side.
    whole = " ".join(found["name"].split())
    parts = re.split(r" [-–—|·] |, |[\[\](),;]", f"{whole}({found['asides']}")
    parts = [part for part in (_STAGE.sub("", part).strip(" *_") for part in parts) if part]
    side = next((side for side in map(side_named, parts) if side is not None), None)
    timed = re.search(TIME, found["asides"]) is not None
    return Label(
        name=whole if side is None else parts[0],
        rest=_LEADING_TIME.sub("", line[found.end() :].strip()),
        side=side,
        marked=bool(found["colon"]) or timed,
    )
