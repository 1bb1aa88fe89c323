"""Finds which side the judge credits with a quotation. English only."""

import re

from hearhear.engine.state.log import Log, Speech
from hearhear.engine.state.plan import Plan

_SAYS = (
    r"(?:\w+ly )?(?:said|says|wrote|writes|admit(?:s|ted)|(?:argue|concede|declare|note|state)[sd]"
    r"|(?:assert|claim|contend|insist|warn)(?:s|ed))"
)
_WORDS = (
    r"['’]s (?:\w+ )?(?:admission|argument|assertion|claim|concession|line|phrase|point|statement"
    r"|words)"
)


def credited_side(plan: Plan, log: Log, before: str, after: str) -> str | None:
    """The side named as saying the quotation that stands between `before` and `after`.

    "Con never answered “…”" credits nobody.
    """
    names = {side.label: side.id for side in plan.sides}
    names |= {seat.title: seat.side for seat in plan.seats if seat.side and seat.title}
    names |= {each.speaker: each.side for each in log if isinstance(each, Speech) and each.side}
    if not names:
        return None
    name = f"({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"
    found = re.search(
        rf"(?<!\w){name}(?: {_SAYS}|{_WORDS})(?: that)?[,:]? \Z|(?:\A|[.!?] ){name}: \Z", before
    ) or re.match(rf",? (?:said|says) {name}(?!\w)", after)
    return names[found[found.lastindex or 1]] if found else None
