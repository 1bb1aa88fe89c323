"""Many debates at once in one process, beside a bare loop."""

import asyncio
import json

from benchmarks.speed.bench import megabytes, require, stats
from benchmarks.speed.debates import (
    TOPIC,
    bot_from_environment,
    hold,
    member_in,
    recorded_calls,
    timed,
)
from benchmarks.speed.figures import Figure, slowdown


async def measure(bench):
    from benchmarks.speed import bare

    debates, path = bench.sizes.crowd, bench.folder / "requests.json"
    groups = await bench.apart(requests_in_groups, bench.env())
    path.write_text(json.dumps(groups))

    async def run(function, *arguments):
        async with bench.model() as model:
            result = await bench.apart(function, bench.env(model["env"]), *arguments)
            calls = (await stats(model["url"]))["calls"]
        wanted = (1 + debates) * sum(map(len, groups))
        require(calls == wanted, f"{calls} calls were made in place of {wanted}")
        return result

    seconds, grown = await run(hold_all, debates)
    bare_seconds, bare_grown = await run(bare.run, str(path), debates)
    yield slowdown(f"{debates:,} debates at once", seconds, bare_seconds, "a bare loop", 1.4)
    yield Figure(
        "Their peak memory, a debate",
        f"{grown / debates:.2f} MB",
        f"a bare loop: {bare_grown / debates:.2f} MB",
        (grown - bare_grown) / debates,
        at_most=0.5,
        shown_as="{:.2f} MB more",
    )


async def requests_in_groups():
    """`standard` frames its topic, and then makes its calls two at a time."""
    framing, *bodies = (call.body for call in await recorded_calls(rounds=3))
    return [[framing], *(bodies[start : start + 2] for start in range(0, len(bodies), 2))]


async def hold_all(debates):
    async with bot_from_environment() as bot:

        async def debate(server):
            await hold(bot, member_in(server), f"{TOPIC} {server}")

        await debate("start-up")
        before = megabytes("VmRSS")
        seconds, _ = await timed(asyncio.gather(*map(debate, range(debates))))
        return seconds, megabytes("VmHWM") - before
