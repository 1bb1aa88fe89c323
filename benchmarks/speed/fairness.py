"""One server's debate, while another's 50 want three times the calls that the limit allows."""

import asyncio

from benchmarks.speed.bench import require
from benchmarks.speed.debates import bot_from_environment, hold, timed
from benchmarks.speed.figures import slowdown
from testkit.members import member_in

_CROWD = 50


async def measure(bench):
    async with bench.model() as model:
        env = bench.env(model["env"], {"HEARHEAR_CONCURRENT_CALLS": ""})  # The default.
        alone, beside, among = await bench.apart(hold_beside, env, bench.sizes.call_seconds)
    yield slowdown(f"A debate beside another server's {_CROWD}", beside, alone, "alone", 1.1)
    yield slowdown(f"A debate beside its own server's {_CROWD}", among, alone, "alone")


async def hold_beside(call_seconds):
    async with bot_from_environment() as bot:
        await hold(bot, member_in("start-up"), rounds=1)
        alone, _ = await timed(hold(bot, member_in("quiet")))
        crowd = asyncio.gather(*(hold(bot, member_in("busy", n)) for n in range(_CROWD)))
        await asyncio.sleep(call_seconds / 2)
        last = asyncio.create_task(timed(hold(bot, member_in("busy", "last"))))
        beside, _ = await timed(hold(bot, member_in("quiet")))
        require(not crowd.done(), "the busy server was done first")
        await crowd
        return alone, beside, (await last)[0]
