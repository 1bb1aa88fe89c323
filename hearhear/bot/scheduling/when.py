"""Reads a timetable from words such as "weekdays 18:00", or from a cron line."""

import re
import time
import unicodedata
from itertools import islice, pairwise
from typing import Literal

from cronsim import CronSimError

from hearhear.bot.scheduling.timetable import EVERY_DAY, HOURLY, WEEKDAYS, WEEKENDS, Timetable
from hearhear.bot.scheduling.zones import zone_named
from hearhear.bot.store.debates import HOUR
from hearhear.engine.errors import InputError
from hearhear.i18n import ENGLISH, N_, _, current_locale, listed

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WIDTHS: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")
_DAY = r"(?:mon|tue(?:s)?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b\.?"
_DAY_RANGE = re.compile(rf"\b({_DAY})(?:\s*(?:-|to|through|thru)\s*({_DAY}))?")
_DAY_GROUPS = {
    r"\b(?:week ?|work(?:ing)? ?|business )days?\b": WEEKDAYS,
    r"\bweek-?ends?\b": WEEKENDS,
}
_TIME = re.compile(
    r"(?<![\w:.+/-])(?P<hour>\d{1,2})(?:[:.h]?(?P<minute>\d\d)(?::00)?)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?| ?h\b)?(?![\w:/-]|\.\d)"
)
_FILLER = re.compile(r"\b(?:every ?day|daily|day|every|each|weekly|on|at|and|in|o'clock)\b|[,;&()]")
_CRON = re.compile(r"[\d*/,-]+ [\d*/,-]+(?: [\w*/,#?-]+)+")
_CRON_WORDS = {"@hourly": "hourly", "@daily": "0:00", "@weekly": "sundays 0:00"}
_CRON_FIELDS = ("minute", "hour", "day-of-month", "month", "day-of-week")
"""As cronsim's errors name them."""
_TOO_OFTEN = N_("That is more than one debate an hour. Leave at least an hour between them.")
_TIMES_CHECKED = 200


def read_timetable(typed: str) -> tuple[Timetable, str | None]:
    """Also returns the zone, if the words name one."""
    words = " ".join(unicodedata.normalize("NFKC", typed).split()).strip("`\"'“”‘’ ")
    words = re.sub("[‐-―−]", "-", words).lower()
    zone = None
    words = _CRON_WORDS.get(words, words)
    if words in ("pause", "resume", "clear", "off", "stop", "none", "never"):
        raise InputError(
            _("For that, use `action:pause`, `action:resume` or `action:clear`."), "when"
        )
    if words in ("hourly", "every hour"):
        timetable = Timetable(cron=(HOURLY,))
    elif _CRON.fullmatch(words) and (len(words.split()) >= 5 or "*" in words):
        timetable = _from_cron(words)
    else:
        timetable, zone = _from_words(_with_english_days(words))
    times = list(islice(timetable.times_after(time.time()), _TIMES_CHECKED))
    if not times:
        raise InputError(_("That cron line names a day that never comes."), "when")
    if any(later - earlier < HOUR for earlier, later in pairwise(times)):
        raise InputError(_(_TOO_OFTEN), "when")
    return timetable, zone


def _from_cron(line: str) -> Timetable:
    if len(line.split()) != 5:
        raise InputError(
            _(
                "A cron line has five fields: minute, hour, day, month and weekday, as in "
                "`0 18 * * 1-5`."
            ),
            "when",
        )
    timetable = Timetable(cron=(line,))
    try:
        timetable.next_after(time.time())
    except CronSimError as error:
        fields = dict(zip(_CRON_FIELDS, line.split(), strict=True))
        wrong = fields.get(str(error).removeprefix("Bad "), line)
        message = _(
            "`{value}` does not fit in that cron line, whose fields are minute, hour, day, month "
            "and weekday.",
            value=wrong,
        )
        raise InputError(message, "when") from None
    return timetable


def _from_words(words: str) -> tuple[Timetable, str | None]:
    if re.search(r"\b(?:min(?:ute)?s?|seconds|half.hour(?:ly)?)\b", words):
        raise InputError(_(_TOO_OFTEN), "when")
    if re.search(r"\bevery \d+ ?(?:h|hours?|days?|weeks?)\b", words):
        raise InputError(_("For an interval, write a cron line, such as `0 */6 * * *`."), "when")
    words = re.sub(r"\b(?:12 )?(?:noon|midday)\b", "12:00", words)
    words = re.sub(r"\b(?:12 )?midnight\b", "0:00", words)
    days, rest = _take_days(words)
    found = list(_TIME.finditer(rest))
    rest = " ".join(_FILLER.sub(" ", _TIME.sub(" ", rest)).split()).strip(" .:@-/")
    zone = zone_named(rest)
    if rest and not zone:
        raise _unreadable(_('I can\'t read "{words}" as a day or a time.', words=rest[:40]))
    if not found:
        raise _unreadable(_("That has no time of day."))
    if re.search(rf"\d.*?(?:{_DAY}|weekend|weekday).*\d", words):
        raise InputError(_("A schedule has the same times on each of its days."), "when")
    twelve_hour = any(each["half"] for each in found)
    if any(_lacks_am_or_pm(each) and (twelve_hour or len(each[0]) == 1) for each in found):
        raise InputError(_("Put am or pm after each time, or write it like `18:00`."), "when")
    times = sorted(set(map(_clock_time, found)))
    weekdays = ",".join(str(day + 1) for day in sorted(days))
    cron = tuple(f"{minute} {hour} * * {weekdays}" for hour, minute in times)
    return Timetable(cron=cron), zone


def _unreadable(cause: str) -> InputError:
    # Translators: {cause} is a whole sentence. The examples are read only in English.
    message = _(
        "{cause} Write it like `weekdays 18:00` or `mon, thu 7:30pm`, or as a cron line.",
        cause=cause,
    )
    return InputError(message, "when")


def _take_days(words: str) -> tuple[frozenset[int], str]:
    """The days that are named, Monday being 0, and the words without them."""
    days: set[int] = set()
    for pattern, group in _DAY_GROUPS.items():
        words, named = re.subn(pattern, " ", words)
        days |= group if named else set()
    for first, last in _DAY_RANGE.findall(words):
        start, end = _DAYS.index(first[:3]), _DAYS.index((last or first)[:3])
        days |= {(start + step) % 7 for step in range((end - start) % 7 + 1)}
    if not days and "weekly" in words:
        raise _unreadable(_("That has no day of the week."))
    return frozenset(days) or EVERY_DAY, _DAY_RANGE.sub(" ", words)


def _lacks_am_or_pm(found: re.Match[str]) -> bool:
    return not found["half"] and 0 < int(found["hour"]) < 12


def _clock_time(found: re.Match[str]) -> tuple[int, int]:
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    if minute > 59 or hour > (12 if found["half"] else 23):
        raise _unreadable(_('"{words}" is not a time of day.', words=found[0]))
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    return hour, minute


def _with_english_days(words: str) -> str:
    """The member's own names for the days, and their word for "and"."""
    from babel.dates import get_day_names

    if current_locale() == ENGLISH:
        return words
    joint = re.escape(listed(["", ""]).strip())
    words = re.sub(rf"(?<![a-zà-ÿ_/]){joint}(?![a-zà-ÿ_/])|、", ", ", words)
    for names in (get_day_names(width, locale=current_locale()) for width in _WIDTHS):
        for day, name in names.items():
            # Brazilians often leave out the "-feira", and anyone may leave out an accent.
            stem, hyphen, ending = name.lower().rstrip(".").partition("-")
            plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", stem))
            spelled = rf"(?:{stem}|{plain})s?(?:{hyphen}{ending}s?)?"
            words = re.sub(rf"(?<![\w/]){spelled}(?![^\W\d])\.?", f" {_DAYS[day]} ", words)
    return words
