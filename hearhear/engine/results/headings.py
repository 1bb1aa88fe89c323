"""A ballot's fixed words. For a debate in another language, the judge translates them."""

import re
from collections.abc import Mapping

from hearhear.engine.state.log import Ballot

WARNING = "This ballot comes from a small demonstration model and should not be trusted."

# Labels, not sentences: they need no placeholders, plurals or word order.
ENGLISH = {
    "winner": "Winner",
    "tie": "Tie",
    "margin": "Margin",
    "narrow": "Narrow win",
    "clear": "Clear win",
    "decisive": "Decisive win",
    "points": "Points",
    "split": "Split decision",
    "readings": "Points in each reading",
    "ranking": "Ranking",
    "speakers": "Speaker points",
    "reply": "Reply",
    "level": "Level",
    "by_choice": "Asked to choose, blind and in both orders, the judge chose",
    "by_points": "The judges were divided, and their summed points chose",
    "by_coin": "Neither points nor judging could part them, so a coin toss chose",
    "argument": "Argument",
    "evidence": "Evidence",
    "rebuttal": "Rebuttal",
    "clarity": "Clarity",
    "clashes": "Deciding clashes",
    "unanswered": "Left unanswered",
    "fallacies": "Fallacies",
    "advice": "Advice",
    "dropped": "Quotations dropped as not found",
    "disqualified": "Disqualified",
    "timeout": "Forfeited",
    "judge": "Judge",
    "dissent": "Dissent",
    "abstained": "Could not rule",
    "swing": "Swing of the vote",
    "revised": "New ruling after a note",
    "earlier": "Ballots before the note",
}

_LONGEST = 80
_ENGLISH_WORDS = re.compile(r"\b(?:the|and|of|to|that|is|are|this|with|not|it|you|should)\b")
_OTHER_WORDS = re.compile(
    r"\b(?:der|die|und|nicht|ist|het|een|niet|que|les|des|los|las|una|che|della|yang|dan|tidak)\b"
    r"|[^\W\x00-\x7f]"
)


def headings(ballot: Ballot | None) -> dict[str, str]:
    return ENGLISH | (ballot.headings if ballot else {})


def needs_translation(language: str | None, speeches: str) -> bool:
    """Where no language was chosen, the speeches' commonest words tell."""
    if language:
        return not re.search(r"english|^en(?:$|[-_])", language, re.IGNORECASE)
    sample = speeches[:4000].lower()
    return len(_OTHER_WORDS.findall(sample)) > 2 + 2 * len(_ENGLISH_WORDS.findall(sample))


def usable(translated: Mapping[str, str]) -> dict[str, str]:
    """The translations that can stand as a label. The rest stay in English."""
    labels = {key: " ".join(text.split()).rstrip(":： ") for key, text in translated.items()}
    if labels.get("winner") == labels.get("tie"):
        return {}
    return {key: text for key, text in labels.items() if 0 < len(text) <= _LONGEST}
