"""Finds the numbers in a text, each with its unit and the words beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

_UNITS = {
    "%": r"%|per ?cent\b",
    "$": r"\$|(?:usd|dollars?)\b",
    "€": r"€|(?:eur|euros?)\b",
    "£": r"£|(?:gbp|pounds?)\b",
    "¥": r"¥|(?:jpy|yen)\b",
    "×": r"×|(?:x|times)\b",
    "ms": r"(?:ms|milliseconds?)\b",
    "second": r"(?:s|secs?|seconds?)\b",
    "minute": r"(?:mins?|minutes?)\b",
    "hour": r"(?:h|hrs?|hours?)\b",
    "day": r"days?\b",
    "week": r"(?:wks?|weeks?)\b",
    "month": r"(?:mo|months?)\b",
    "year": r"(?:yrs?|years?)\b",
    **{f"{size}b": rf"{size}i?b\b" for size in "kmgtp"},
}
_UNIT = "|".join(_UNITS.values())
_SCALES = {
    "k": 10**3,
    "thousand": 10**3,
    "M": 10**6,
    "million": 10**6,
    "bn": 10**9,
    "billion": 10**9,
}
_SMALL = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_WORDS = {
    **{word: n for n, word in enumerate(_SMALL, 2)},
    **{
        f"{tens}-{ones}".rstrip("-"): 10 * n + m
        for n, tens in enumerate(_TENS, 2)
        for m, ones in reversed(list(enumerate(["", "one", *_SMALL[:8]])))
    },
    "fifteen": 15,
}
_SCALE = r"(?:k|(?-i:M)|bn| (?:thousand|million|billion))\b"
_NUMBER = rf"(?:\.?\d{{1,15}}(?:[.,\u202f]\d{{1,15}}){{0,5}}(?!\d)|(?:{'|'.join(_WORDS)})\b)"
_QUANTITY = re.compile(
    # Links and citations hold no figures, and nor do names such as S3, p99 and GPT-4.
    r"(?P<skipped>https?://\S+|\[\d+\])"
    r"|(?<![0-9A-Za-z_.])(?<!(?-i:[A-Z])-)(?:[~≈] ?)?(?P<figure>"
    r"(?P<moment>\d{4}-\d\d-\d\d|\d\d?:\d\d|24/7)"
    rf"|(?P<currency>[$€£¥])?(?P<low>{_NUMBER})(?P<low_scale>{_SCALE})?"
    rf"(?:(?:[-–]| to )[$€£¥]?(?P<high>{_NUMBER})(?P<high_scale>{_SCALE})?)?"
    rf"(?:[ \u00a0\u202f-]?(?P<unit>{_UNIT}))?)",
    re.IGNORECASE,
)
_PERIOD = re.compile(rf"(?: ?[^\W\d]+){{0,2}}?(?: ?/ ?| (?:per|an?|each|every) )({_UNIT})", re.I)
_ADVERBS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_ADVERBS |= {"yearly": "year", "annually": "year"}
_ADVERB = re.compile(rf"(?: [^\W\d]+){{0,2}}? ({'|'.join(_ADVERBS)})\b")
# A word with a capital inside it, or one that does not begin its sentence.
_NAME = re.compile(r"(?:\b[A-Za-z]+[A-Z][a-z]*|[a-z,] [A-Z][a-z]+)[ /]\Z")
_NEIGHBOURS = re.compile(r"[^\W\d_]{2,}")
_COMMON = re.compile(
    r"the|and|for|our|are|was|has|have|had|with|that|this|than|from|about|around|only|over|under"
    r"|per|its|but|not|will|would|more|less|at|to|of|in|on|is|it|we|by|or|an|as|be|if|up"
)


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    """From `start` to here is what a mark replaces: `text`, and any "~" before it."""
    text: str
    values: tuple[Decimal | str, ...]
    """Both ends of a range. A date or a time stays text."""
    unit: str
    period: str
    """The "day" of "2,000 jobs a day"."""
    neighbours: frozenset[str]
    """The stems of the words beside it, which say what a number with no unit counts."""
    spelled: bool

    def agrees_with(self, other: "Quantity") -> bool:
        """Whether both measure the same kind of thing. The values are not compared."""
        if self.unit != other.unit or len({self.period, other.period} - {""}) > 1:
            return False
        return bool(self.unit or self.neighbours & other.neighbours)


def quantities(text: str) -> Iterator[Quantity]:
    for found in _QUANTITY.finditer(text):
        if found["skipped"]:
            continue
        after, before = (
            text[found.end() : found.end() + 40],
            text[max(0, found.start() - 30) : found.start()],
        )
        # "2-3k" is two thousand to three thousand.
        ends = [
            (found["low"], found["low_scale"] or found["high_scale"]),
            (found["high"], found["high_scale"]),
        ]
        values = [_value(number, scale) for number, scale in ends if number]
        unit = "moment" if found["moment"] else _unit(found["currency"] or found["unit"])
        noun = "" if unit else _noun(after)
        if not unit and _is_part_of_a_name(found["figure"], before, after):
            continue
        yield Quantity(
            found.start(),
            found.end() + len(noun),
            text=found["figure"] + noun,
            values=tuple(values) or (found["moment"],),
            unit=unit,
            period=_period(after),
            neighbours=_stems(before, after),
            spelled=found["figure"][0].isalpha(),
        )


def _is_part_of_a_name(figure: str, before: str, after: str) -> bool:
    """As in "PostgreSQL 16", "HTTP 429", "2FA" and "3rd"."""
    numbered = _NAME.search(before) and re.fullmatch(r"\d{1,3}(?:\.\d{1,2}){0,2}", figure)
    counts = "." not in figure and re.match(r" [a-z]+s\b", after) and _noun(after)
    return bool((numbered and not counts) or re.match(r"(?:FA|D|st|nd|rd|th)\b", after))


def _period(after: str) -> str:
    if period := _PERIOD.match(after):
        return _unit(period[1])
    adverb = _ADVERB.match(after)
    return _ADVERBS[adverb[1]] if adverb else ""


def _value(number: str, scale: str | None) -> Decimal | str:
    if number.lower() in _WORDS:
        number = str(_WORDS[number.lower()])
    # Three digits after a mark are thousands, in "1,200" and in "1.200" alike.
    number = f"0{number}" if number.startswith(".") else number
    if not number.startswith("0"):
        number = re.sub(r"[.,\u202f](?=\d{3}(?!\d))", "", number)
    number = number.replace(",", ".")
    if not re.fullmatch(r"\d+(?:\.\d+)?", number):
        return number  # A version, such as 7.2.4.
    name = (scale or "").strip()
    return Decimal(number) * _SCALES.get(name if name == "M" else name.lower(), 1)


def _unit(written: str | None) -> str:
    return next((n for n, unit in _UNITS.items() if re.fullmatch(unit, written or "", re.I)), "")


def _noun(after: str) -> str:
    """The " jobs" of "2,000 jobs"."""
    word = re.match(r" ([^\W\d_]{2,20})\b(?!['’-])", after)
    return word[0] if word and not _COMMON.fullmatch(word[1].casefold()) else ""


def _stems(before: str, after: str) -> frozenset[str]:
    """Within the clause: the two words after the number, or where it ends there, those before."""
    clauses = (re.split(r"[.,;:!?()\n\d]", after)[0], re.split(r"[.,;!?()\n\d]", before)[-1])
    later, earlier = (_NEIGHBOURS.findall(clause.casefold()) for clause in clauses)
    counted = later[:2] if later and not _COMMON.fullmatch(later[0]) else earlier[-2:]
    named = earlier[-1:] if before.rstrip()[-20:].split(" ")[-1][:1].isupper() else []
    words = (word for word in counted + named if not _COMMON.fullmatch(word))
    return frozenset(word.removesuffix("s")[:5] for word in words)
