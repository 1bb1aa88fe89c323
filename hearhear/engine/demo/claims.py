"""Rewrites a topic as two opposed English claims, which a small model can follow.

The rules cover common forms, and quote whatever they cannot safely rephrase.
"""

import re
from typing import NamedTuple


class Claims(NamedTuple):
    """Each is a sentence, but for its first capital and its full stop."""

    pro: str
    con: str


_HOUSE = re.compile(
    r"\b(?:(?i:th(?:is|e) house)|TH)(?:, as (?P<actor>[^,]+),)? (?P<verb>\w+)(?: that)? "
    r"|\bTH(?P<letters>BT|[BWRSOP]) "
)
_SHORTHAND = {"BT": "believe", "B": "believe", "W": "would", "R": "regret", "S": "support",
              "O": "oppose", "P": "prefer"}  # fmt: skip
_MODALS = "should|must|can|could|will|would"
_AUXILIARY = re.compile(rf"(?i)\b(cannot|can't|won't|(?:{_MODALS}|is|are|was|were)(?:n't| not)?)\b")
_POSITIVE = {"cannot": "can", "can't": "can", "won't": "will"}
# After one of these, the first auxiliary may not be the main verb, or "not" may not deny the whole.
_TANGLE = re.compile(
    r"(?i)\b(?:that|who\w*|which|what\w*|whe\w+|if|because|no|nobody|never|only|some|and)\b|[.!?] "
)
_PRONOUNS = "we|i|you|they|it|he|she|there|everyone"
# Verbs that are seldom nouns, and so show where a question's subject ends.
_VERBS = (
    "be|have|abolish|adopt|allow|ban|become|build|buy|continue|eat|get|give|go|introduce|join|keep|"
    "learn|leave|legali[sz]e|lower|make|migrate|move|pay|provide|raise|reduce|remain|replace|"
    "require|rewrite|sell|spend|stop|switch|take|teach|use|wear"
)
_QUESTIONS = (
    re.compile(rf"(?i)({_MODALS}|is|are) ({_PRONOUNS}) (.+)"),
    re.compile(rf"(?i)({_MODALS}) ((?:\S+ ){{0,4}}?\S+) ((?:be|have) .+)"),
    re.compile(rf"(?i)({_MODALS}) ((?:\S+ ){{0,3}}?\S+) ((?:{_VERBS})\b.*)"),
    re.compile(r"(?i)(is|are) ((?:\S+ ){0,3}?\S+) ((?:an?|better|worse|more|less|worth|too) .+)"),
)
_ASKS = re.compile(rf"(?i)(?:{_MODALS}|is|are|was|were|do|does|did|has|have) ")
_THING = r"[\w'-]+(?: [\w'-]+){0,3}?"
_QUALIFIED = re.compile(r"(?i)\b(?:in|on|at|for|to|as|if|when|not|never|can|will|should|always)\b")
_COMPARISONS = (
    re.compile(
        r"(?i)(.* should (?:prioriti[sz]e|prefer|value) )"
        rf"({_THING})( over | to )({_THING})((?: when .*)?)"
    ),
    re.compile(rf"(?i)()({_THING})( (?:is|are) better than | beats? )({_THING})()"),
)


def claims(topic: str) -> Claims:
    plain = _negated(topic)
    # "Not A over B" still reads as praise of A, so Con gets "B over A".
    for form in _COMPARISONS:
        if parts := form.fullmatch(plain.pro):
            before, first, between, second, after = parts.groups()
            if first != second and not _QUALIFIED.search(f"{first} {second}"):
                return Claims(plain.pro, f"{before}{second}{between}{first}{after}")
    return plain


def alternatives(topic: str) -> tuple[str, ...]:
    """The two things that a topic such as "Tabs or spaces?" sets against each other, if it does."""
    pair = re.fullmatch(rf"(?i)({_THING}) (?:or|vs\.?|versus) ({_THING})\??", topic)
    is_sentence = _ASKS.match(topic) or _AUXILIARY.search(topic)
    if pair is None or is_sentence or pair[2].lower() in ("not", pair[1].lower()):
        return ()
    return tuple(thing[:1].upper() + thing[1:] for thing in pair.groups())


def _negated(topic: str) -> Claims:
    text = " ".join(topic.replace("’", "'").split())
    if text[:1] in '"“' and text[-1:] in '"”':
        text = text[1:-1]
    if house := _HOUSE.search(text):
        return _motion(house, text[house.end() :].rstrip(". "))
    if text.endswith("?") or _ASKS.match(text):
        return _question(text.rstrip("?. "))
    return _statement(re.sub(r"(?i)^(?:resolved:? )?(?:that )?", "", text).rstrip(".! "))


def _motion(house: re.Match[str], rest: str) -> Claims:
    verb = _SHORTHAND.get(house["letters"] or house["verb"]) or house["verb"].lower()
    if verb.startswith("believe"):
        return _statement(rest)
    action = rest if verb in ("would", "will", "should") else f"{verb.removesuffix('s')} {rest}"
    return _both(house["actor"] or "we", "should", action)


def _question(text: str) -> Claims:
    for form in _QUESTIONS:
        parts = form.fullmatch(text)
        if parts and not _TANGLE.search(parts[2]) and not parts[2].endswith(" to"):
            return _both(parts[2], parts[1].lower(), parts[3])
    if (pair := re.fullmatch(rf"({_THING}) or ({_THING})", text)) and not _ASKS.match(text):
        return Claims(*(f"I choose {a} over {b}" for a, b in (pair.groups(), pair.groups()[::-1])))
    return Claims(f"the answer to “{text}?” is yes", f"the answer to “{text}?” is no")


def _statement(text: str) -> Claims:
    if text.count(" ") < 2:  # More likely a subject, such as "Nuclear power", than a sentence.
        return Claims(f"I am for “{text}”", f"I am against “{text}”")
    verb = _AUXILIARY.search(text)
    if not verb or _TANGLE.search(text[: verb.start()]) or text[verb.end() :].startswith(" never"):
        return Claims(text, f"it is not true that {text}")
    said = verb[1].lower()
    positive = _POSITIVE.get(said) or said.removesuffix("n't").removesuffix(" not")
    opposite = _negative(said) if said == positive else positive
    return Claims(text, f"{text[: verb.start()]}{opposite}{text[verb.end() :]}")


def _both(subject: str, verb: str, rest: str) -> Claims:
    if rest.lower().startswith("not "):
        return Claims(f"{subject} {_negative(verb)} {rest[4:]}", f"{subject} {verb} {rest[4:]}")
    return Claims(f"{subject} {verb} {rest}", f"{subject} {_negative(verb)} {rest}")


def _negative(verb: str) -> str:
    return "cannot" if verb == "can" else f"{verb} not"
