"""How soon the command line gets to work, beside a Python that only imports the SDK."""

import asyncio
import sys
import time
from functools import partial
from statistics import median

from benchmarks.speed.bench import end, hearhear, require, stats
from benchmarks.speed.debates import TOPIC, bot_from_environment, hold
from benchmarks.speed.figures import slowdown
from hearhear.bot.platform.scope import TERMINAL, Invocation, Member, Place

_BASELINE = "`import openai`"
_PAGE = 50


async def measure(bench):
    async with bench.instant_model() as model:
        stocked = bench.env(model["env"], {"HEARHEAR_DATABASE": str(bench.folder / "stocked.db")})
        await bench.apart(fill_a_page, stocked)
        launch = partial(bench.seconds, env=stocked)
        rows = {
            _BASELINE: (partial(launch, (sys.executable, "-c", "import openai")), None),
            "Launch to the first model request": (partial(_to_first_request, bench), 1.15),
            "`hearhear --help`": (partial(launch, hearhear("--help")), 1),
            f"`hearhear history`, {_PAGE} debates": (partial(launch, hearhear("history")), 1),
        }
        # By turns, so that a busy spell slows all alike. The first launch compiles the modules.
        turns = [
            {name: await run() for name, (run, _) in rows.items()}
            for _ in range(1 + bench.sizes.launches)
        ]
    seconds = {name: median(turn[name] for turn in turns[1:]) for name in rows}
    for name, (_, target) in rows.items():
        if target:
            yield slowdown(name, seconds[name], seconds[_BASELINE], _BASELINE, target)


async def fill_a_page():
    async with bot_from_environment() as bot:
        terminal = Invocation(Place(TERMINAL), Member("terminal", "Sam"))
        await asyncio.gather(*(hold(bot, terminal, f"{TOPIC} {n}") for n in range(_PAGE)))


async def _to_first_request(bench):
    """The stand-in notes the moment. A look-up of the model does not count as a request."""
    async with bench.model() as model:
        began = time.time()
        process = await bench.launch(hearhear("debate", TOPIC), bench.env(model["env"]))
        try:
            while not (arrived := (await stats(model["url"]))["first_call_at"]):
                require(process.returncode is None, "`hearhear debate` made no call")
                await asyncio.sleep(0.25)
        finally:
            await end(process)
    return arrived - began
