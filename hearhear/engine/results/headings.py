"""A ballot's fixed words. In a language that has no catalogue, the judge translates them."""

import re
from collections.abc import Mapping

from hearhear import i18n
from hearhear.engine.state.log import Ballot
from hearhear.engine.state.plan import Plan
from hearhear.i18n import N_, _, catalogue_for

WARNING = N_("This ballot comes from a small demonstration model and should not be trusted.")

# Labels, not sentences: they need no placeholders, plurals or word order.
ENGLISH = {
    "winner": N_("Winner"),
    # Translators: A debate that nobody won.
    "tie": N_("Tie"),
    "margin": N_("Margin"),
    "narrow": N_("Narrow win"),
    "clear": N_("Clear win"),
    "decisive": N_("Decisive win"),
    # Translators: The marks on a judge's ballot.
    "points": N_("Points"),
    "split": N_("Split decision"),
    # Translators: The judge reads the debate once with each side first.
    "readings": N_("Points in each reading"),
    "ranking": N_("Ranking"),
    "speakers": N_("Speaker points"),
    # Translators: A reply speech.
    "reply": N_("Reply"),
    # Translators: Before the sides that have equal points.
    "level": N_("Level"),
    # Translators: This and the next two stand before a colon and a side.
    "by_choice": N_("Asked to choose, blind and in both orders, the judge chose"),
    "by_points": N_("The judges were divided, and their summed points chose"),
    "by_coin": N_("Neither points nor judging could part them, so a coin toss chose"),
    # Translators: This and the next three are what a judge marks.
    "argument": N_("Argument"),
    "evidence": N_("Evidence"),
    "rebuttal": N_("Rebuttal"),
    "clarity": N_("Clarity"),
    "clashes": N_("Deciding clashes"),
    "unanswered": N_("Left unanswered"),
    "fallacies": N_("Fallacies"),
    "advice": N_("Advice"),
    "dropped": N_("Quotations dropped as not found"),
    "disqualified": N_("Disqualified"),
    # Translators: Before a speaker who ran out of time.
    "timeout": N_("Forfeited"),
    "judge": N_("Judge"),
    # Translators: A judge or a member who disagrees with the rest.
    "dissent": N_("Dissent"),
    # Translators: Of a judge.
    "abstained": N_("Could not rule"),
    "swing": N_("Swing of the vote"),
    "revised": N_("New ruling after a note"),
    "earlier": N_("Ballots before the note"),
}

_LONGEST = 80
_ENGLISH_WORDS = re.compile(r"\b(?:the|and|of|to|that|is|are|this|with|not|it|you|should)\b")
_OTHER_WORDS = re.compile(
    r"\b(?:der|die|und|nicht|ist|het|een|niet|que|les|des|los|las|una|che|della|yang|dan|tidak)\b"
    r"|[^\W\x00-\x7f]"
)


def headings(ballot: Ballot | None) -> dict[str, str]:
    """In the language that is set now, unless the judge translated them."""
    return {key: _(text) for key, text in ENGLISH.items()} | (ballot.headings if ballot else {})


def written_language(plan: Plan) -> str:
    """Of a debate's verdict and exports, whoever reads them. The first plans had only English."""
    return i18n.ENGLISH if plan.version == 1 else plan.audience_language


def needs_translation(language: str | None, speeches: str) -> bool:
    """Whether a model must translate. With no language given, the commonest words tell."""
    if language:
        english = re.search(r"english|^en(?:$|[-_])", language, re.IGNORECASE)
        return not english and catalogue_for(language) == i18n.ENGLISH
    sample = speeches[:4000].lower()
    return len(_OTHER_WORDS.findall(sample)) > 2 + 2 * len(_ENGLISH_WORDS.findall(sample))


def usable(translated: Mapping[str, str]) -> dict[str, str]:
    """The translations that can stand as a label. The rest stay in English."""
    labels = {key: " ".join(text.split()).rstrip(":： ") for key, text in translated.items()}
    if labels.get("winner") == labels.get("tie"):
        return {}
    return {key: text for key, text in labels.items() if 0 < len(text) <= _LONGEST}
