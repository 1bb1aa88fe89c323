"""Dates, durations, amounts and lists, as the running task's language writes them."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from typing import Literal

from hearhear.i18n.lookup import ENGLISH
from hearhear.i18n.messages import _, current_locale


def day(date: datetime) -> str:
    """Spelled out, so that a date which was misread is seen to be."""
    from babel.dates import format_date

    return format_date(date.astimezone(UTC), "full", _locale())


def moment(time: datetime, zone: tzinfo = UTC) -> str:
    """The day and the time, without the zone's name."""
    from babel.dates import format_date, format_time

    there = time.astimezone(zone)
    return (
        f"{format_date(there, 'medium', _locale())} {format_time(there, 'short', zone, _locale())}"
    )


def duration(seconds: float) -> str:
    from babel.dates import format_timedelta

    return format_timedelta(timedelta(seconds=max(1, seconds)), threshold=2, locale=_locale())


def dollars(amount: Decimal) -> str:
    from babel.numbers import format_currency

    cent = Decimal("0.01")
    shown = format_currency(cent if 0 < amount < cent else amount, "USD", locale=current_locale())
    return _("under {amount}", amount=shown) if 0 < amount < cent else shown


def listed(items: Iterable[str], joined_by: Literal["standard", "or"] = "standard") -> str:
    """As in "Ada, Basil and Cleo"."""
    from babel.lists import format_list

    return format_list(list(items), joined_by, _locale())


def _locale() -> str:
    """The English messages are British."""
    return "en_GB" if current_locale() == ENGLISH else current_locale()
