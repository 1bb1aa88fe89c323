"""Whether a process that has finished many debates keeps anything of them."""

import asyncio

from benchmarks.speed.bench import megabytes
from benchmarks.speed.debates import TOPIC, bot_from_environment, hold
from benchmarks.speed.figures import Figure
from testkit.members import member_in

_AT_ONCE = 50


async def measure(bench):
    few, many = bench.sizes.finished
    async with bench.instant_model() as model:
        early, late = await bench.apart(finish, bench.env(model["env"]), few, many)
    name, beside = f"Memory after {many:,} finished debates", f"after {few:,}: {early:.0f} MB"
    yield Figure(name, f"{late:.0f} MB", beside, late / early, at_most=1.1)


async def finish(few, many):
    """Each debate has a server and a topic of its own, so that nothing kept by either can hide."""
    async with bot_from_environment() as bot:

        async def one_after_another(servers):
            for server in servers:
                await hold(bot, member_in(server), f"{TOPIC} {server}", rounds=1)

        resident = []
        for servers in (iter(range(few)), iter(range(few, many))):
            await asyncio.gather(*(one_after_another(servers) for _ in range(_AT_ONCE)))
            resident.append(megabytes("VmRSS"))
        return resident
