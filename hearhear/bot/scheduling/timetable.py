"""The times at which a schedule is due."""

import heapq
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim

from hearhear.engine.values import Frozen
from hearhear.i18n import _, current_locale, listed

HOURLY = "0 * * * *"
EVERY_DAY, WEEKDAYS, WEEKENDS = frozenset(range(7)), frozenset(range(5)), frozenset({5, 6})
_WEEKLY = re.compile(r"(\d+) (\d+) \* \* ([1-7](?:,[1-7])*)")


class Timetable(Frozen):
    """Stored."""

    cron: tuple[str, ...]
    """Several lines differ only in their time of day."""
    zone: str = "UTC"

    @property
    def description(self) -> str:
        """Such as "weekdays at 18:00", in the reader's language."""
        from babel.dates import get_day_names

        if self.cron == (HOURLY,):
            return _("every hour")
        lines = [found for line in self.cron if (found := _WEEKLY.fullmatch(line))]
        if not lines:
            return f"`{self.cron[0]}`"
        times = listed(f"{int(each[2]):02}:{int(each[1]):02}" for each in lines)
        days = frozenset(int(day) - 1 for day in lines[0][3].split(","))
        groups = {
            EVERY_DAY: _("every day at {times}", times=times),
            WEEKDAYS: _("weekdays at {times}", times=times),
            WEEKENDS: _("weekends at {times}", times=times),
        }
        names = get_day_names(locale=current_locale())
        named = listed(names[day] for day in sorted(days))
        # Translators: {days} is a list such as "Monday and Thursday".
        return groups.get(days) or _("every {days} at {times}", days=named, times=times)

    def times_after(self, instant: float) -> Iterator[float]:
        """In order, each once.

        A time that the clocks skip comes when they have changed, and one that they repeat comes
        the first time round.
        """
        start = datetime.fromtimestamp(instant, UTC).astimezone(ZoneInfo(self.zone))
        lines = (map(datetime.timestamp, CronSim(line, start)) for line in self.cron)
        for time in heapq.merge(*lines):
            # Started inside a repeated hour, cronsim can give a time that has passed.
            if time > instant:
                yield (instant := time)

    def next_after(self, instant: float) -> float | None:
        return next(self.times_after(instant), None)
