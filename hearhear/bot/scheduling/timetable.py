"""The times at which a schedule is due."""

import heapq
from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim

from hearhear.engine.values import Frozen


class Timetable(Frozen):
    """Stored."""

    description: str
    """Such as "weekdays at 18:00"."""
    cron: tuple[str, ...]
    zone: str = "UTC"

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
