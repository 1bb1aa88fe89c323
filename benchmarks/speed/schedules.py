"""What schedules cost while none is due: one look each second, beside that look with none."""

import time
from contextlib import AsyncExitStack
from statistics import median

from benchmarks.speed.bench import require
from benchmarks.speed.debates import timed
from benchmarks.speed.figures import Figure, duration, slowdown
from hearhear.bot.platform.scope import Scope
from hearhear.bot.running.dispatch import SWEEP_SECONDS
from hearhear.bot.scheduling.scheduler import Scheduler
from hearhear.bot.scheduling.schedules import Schedules, ScheduleSettings
from hearhear.bot.scheduling.when import read_timetable
from hearhear.settings import Settings
from hearhear.wiring import open_bot

_TURNS = 2_001
_DAY = 86_400


async def measure(bench):
    count = bench.sizes.schedules
    async with bench.instant_model() as model:
        none, many = await bench.apart(look, bench.env(model["env"]), count)
    yield slowdown(f"Looking for a due schedule among {count:,} idle", many, none, "none", 1.1)
    beside = f"the {duration(SWEEP_SECONDS)} between looks"
    yield Figure("The same", duration(many), beside, many / SWEEP_SECONDS, shown_as="{:.3%}")


async def look(count):
    async with AsyncExitStack() as stack:
        schedulers, now = [], time.time()
        for size in (0, count):
            bot = await stack.enter_async_context(
                open_bot(Settings(hearhear_database=f"{size}.db"))
            )
            bot.attach("discord", object())  # Nothing is posted.
            await _stock(Schedules(bot.store.database), size, now + _DAY)
            schedulers.append(Scheduler(bot.services, bot.dispatcher))
        turns = [[await timed(each.claim_due()) for each in schedulers] for _ in range(_TURNS)]
        require(not any(due for turn in turns for _, due in turn), "a schedule was due")
        tomorrow = Scheduler(bot.services, bot.dispatcher, lambda: now + _DAY)
        require(len(await tomorrow.claim_due()) == 1, "the look does not find a due schedule")
        return [median(seconds for seconds, _ in looks) for looks in zip(*turns, strict=True)]


async def _stock(schedules, size, first):
    settings = ScheduleSettings(timetable=read_timetable("daily 18:00")[0])
    for number in range(size):
        scope = Scope("discord", str(number), "general")
        await schedules.save(scope, settings)
        await schedules.restart(scope, first + number)
