"""What every row works with: the stand-in's pace, the run's sizes, and fresh processes."""

import asyncio
import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from testkit.processes import NO_LIMITS, environment, model_standin

CHARACTERS = 900


@dataclass(frozen=True)
class Sizes:
    call_seconds: float = 1.0
    launches: int = 9
    crowd: int = 1_000
    posted: int = 200
    stored: tuple[int, int] = (1_000, 100_000)
    finished: tuple[int, int] = (1_000, 10_000)
    schedules: int = 10_000


TINY = Sizes(
    call_seconds=0.05,
    launches=1,
    crowd=4,
    posted=2,
    stored=(100, 200),
    finished=(4, 8),
    schedules=9,
)


@dataclass(frozen=True)
class Bench:
    folder: Path
    sizes: Sizes

    def model(self, **options):
        call = self.sizes.call_seconds
        return model_standin(
            first_token=0.3 * call, duration=0.7 * call, characters=CHARACTERS, **options
        )

    def instant_model(self, **options):
        """For what is counted rather than timed."""
        return model_standin(characters=CHARACTERS, chunk=CHARACTERS, **options)

    def env(self, *settings):
        """Every program gets compiled modules from its second launch on, as when installed."""
        own = {
            "HEARHEAR_CACHE": str(self.folder / "cache"),
            "PYTHONPYCACHEPREFIX": str(self.folder.parent / "bytecode"),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        return environment(self.folder, NO_LIMITS, own, *settings)

    async def launch(self, command, env):
        pipe = asyncio.subprocess.PIPE
        return await asyncio.create_subprocess_exec(
            *command, cwd=self.folder, env=env, stdin=asyncio.subprocess.DEVNULL,
            stdout=pipe, stderr=pipe,
        )  # fmt: skip

    async def output(self, command, env):
        process = await self.launch(command, env)
        try:
            output, errors = await process.communicate()
        finally:
            await end(process)
        if process.returncode:
            raise RuntimeError(f"{command[:4]} failed:\n{errors.decode()[-3000:]}")
        return output.decode()

    async def seconds(self, command, env):
        began = time.perf_counter()
        await self.output(command, env)
        return time.perf_counter() - began

    async def apart(self, function, env, *arguments):
        """Awaits `function` in a process of its own. Arguments and result travel as JSON."""
        name = f"{function.__module__}:{function.__name__}"
        command = (sys.executable, "-m", "benchmarks.speed.apart", name, json.dumps(arguments))
        return json.loads(await self.output(command, env))


def hearhear(*arguments):
    return (sys.executable, "-m", "hearhear", *arguments)


async def end(process):
    if process.returncode is None:
        process.kill()
        await process.communicate()


async def stats(url):
    async with aiohttp.request("GET", f"{url}/stats") as response:
        return await response.json()


def megabytes(field):
    """Of this process, from Linux: `VmRSS` is resident memory, and `VmHWM` its peak."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[field].split()[0]) * 1024 / 1e6


def require(condition, problem):
    if not condition:
        raise RuntimeError(f"The measurement is void: {problem}.")
