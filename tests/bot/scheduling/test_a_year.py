"""Two workers share a year of schedules on a simulated clock, and die at random writes."""

import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from hearhear.bot.platform.scope import Scope
from hearhear.bot.scheduling.attendance import note_command
from hearhear.bot.scheduling.scheduler import Scheduler
from hearhear.bot.scheduling.schedules import Schedules, ScheduleSettings
from hearhear.bot.scheduling.suggestions import Suggestions
from hearhear.bot.scheduling.when import read_timetable
from hearhear.wiring import open_bot
from testkit.standins.models import ModelStandin

pytestmark = pytest.mark.slow
START, END = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2027, 2028))
# Most fall in an hour that the clocks skip or repeat. Lord Howe's move by half an hour.
SCHEDULES = {
    "Europe/Paris": ("daily 02:30", time(2, 30), range(7)),
    "America/New_York": ("30 1 * * 0", time(1, 30), [6]),
    "Australia/Lord_Howe": ("sundays 2:15am", time(2, 15), [6]),
    "America/Santiago": ("weekends at midnight", time(0), [5, 6]),
    "Asia/Kolkata": ("mon, thu 18:00", time(18), [0, 3]),
}


def times_on_the_wall(zone, at, weekdays):
    """Worked out without cronsim: each day's first minute at which the clock shows `at` or more."""
    for day in (date(2026, 12, 31) + timedelta(n) for n in range(367)):
        wanted = datetime.combine(day, at)
        instant = wanted.replace(tzinfo=ZoneInfo(zone)).timestamp() - 7200
        while datetime.fromtimestamp(instant, ZoneInfo(zone)).replace(tzinfo=None) < wanted:
            instant += 60
        if day.weekday() in weekdays and START < instant <= END:
            yield instant


class Died(BaseException):
    pass


class Worker:
    """A bot with a database connection of its own. Its debates are stored, and not run."""

    def __init__(self, bot, clock, chance):
        self.bot, self._clock, self._chance, self.deaths = bot, clock, chance, 0
        bot.attach("discord", object())
        self._write, bot.store.database.write = bot.store.database.write, self._write_or_die
        self._restart()

    async def wake(self, log):
        pass

    async def sweep(self):
        try:
            for scope in await self._scheduler.claim_due():
                await self._scheduler.run(scope)
        except Died:
            self.deaths += 1
            self._restart()

    def _restart(self):
        self._scheduler = Scheduler(self.bot.services, self, self._clock)

    async def _write_or_die(self, *statements, **options):
        roll = self._chance.random()
        if roll < 0.04:
            raise Died
        rows = await self._write(*statements, **options)
        if roll < 0.08:
            raise Died
        return rows


@pytest.mark.timeout(600)
async def test_each_time_fires_once(address):
    chance, now = random.Random(15), START
    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(ModelStandin())
        settings = model.settings(
            hearhear_database=address, hearhear_daily_tokens=0, hearhear_retry_seconds=1
        )
        bot, *others = [await stack.enter_async_context(open_bot(settings)) for _ in range(3)]
        workers = [Worker(other, lambda: now, chance) for other in others]
        database, times = bot.store.database, []
        for zone, (typed, at, weekdays) in SCHEDULES.items():
            scope = Scope("discord", "server", zone)
            timetable = read_timetable(typed)[0].model_copy(update={"zone": zone})
            await Schedules(database).save(scope, ScheduleSettings(timetable=timetable))
            await Schedules(database).restart(scope, timetable.next_after(START))
            times += [(instant, scope) for instant in times_on_the_wall(zone, at, weekdays)]

        async def sweep_until_nothing_is_due():
            nonlocal now
            while await database.read("SELECT 1 FROM schedules WHERE due_at <= ?", now):
                await asyncio.gather(*(worker.sweep() for worker in workers))
                now += 61  # A dead worker's claim lapses.

        expected, late, skipped = Counter(), 0, 0
        for number, (instant, scope) in enumerate(sorted(times, key=lambda each: each[0])):
            # Times less than three hours apart would share an outage.
            alone = all(abs(instant - other) > 10_800 for other, s in times if s != scope)
            down_for = chance.choices([0, 2400, 3600], [8, 1, 1])[0] * alone
            late, skipped = late + (down_for == 2400), skipped + (down_for == 3600)
            if down_for < 3600:
                expected[scope.key, f"schedule:{instant:.0f}"] += 1
                await Suggestions(database).add(scope, "ann", f"Is topic {number} a good one?")
            await note_command(database, scope)
            now = max(now, instant + down_for)
            await sweep_until_nothing_is_due()

        assert Counter(await database.read("SELECT scope, request FROM debates")) == expected
        assert len(expected) > 600 and min(late, skipped, *(w.deaths for w in workers)) > 20
        assert not await database.read("SELECT 1 FROM suggestions") and not model.requests
