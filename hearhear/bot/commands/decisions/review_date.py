"""Reads a review date as people type it."""

import re
from datetime import UTC, datetime, time

from hearhear.engine.errors import InputError
from hearhear.i18n import N_, _, sentences

# Each further language slows down the refusal of what is no date at all.
_LANGUAGES = ["en", "fr", "de", "es", "pt", "ja", "zh"]
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)[/.-](\d\d?)(?![\d:]| ?(?:day|week|month|year))")
_LEADING = re.compile(r"(?i)\A(?:on|by|next(?= \w+day\b)|this(?= \w+day\b))\s+")
_EXAMPLES = N_("Write it as in “15 March”, “2031-03-15” or “in 3 months”.")


def review_date(typed: str, now: datetime) -> datetime:
    """A date with no time means noon UTC, which is that day nearly everywhere."""
    import dateparser  # type: ignore[import-untyped]

    numbers = [int(n) for n in found.groups()] if (found := _DAY_AND_MONTH.search(typed)) else []
    if len(set(numbers)) == 2 and all(1 <= number <= 12 for number in numbers):
        raise _refusal(_("“{date}” can be read as two dates.", date=typed))
    settings = {
        "RELATIVE_BASE": now.replace(tzinfo=None),
        "TIMEZONE": "UTC",
        "TO_TIMEZONE": "UTC",
        "PREFER_DATES_FROM": "future",
    }
    words = re.sub("[ヶヵカ]月", "か月", _LEADING.sub("", typed))
    date: datetime | None = (
        None if words.isdigit() else dateparser.parse(words, None, _LANGUAGES, settings=settings)
    )
    if date is None:
        raise _refusal(_("I can't read “{date}” as a date.", date=typed))
    date = date.replace(tzinfo=UTC)
    date = date.replace(hour=12) if date.time() == time() else date
    if date <= now:
        raise _refusal(_("“{date}” is not in the future.", date=typed))
    return date


def _refusal(cause: str) -> InputError:
    return InputError(sentences(cause, _(_EXAMPLES)), "review")
