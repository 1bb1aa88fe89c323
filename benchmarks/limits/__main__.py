"""Tries each limit, at the limit and at ten times it, in a process capped in memory and time."""

import argparse
import asyncio
import json
import os
import resource
import subprocess
import sys
import tempfile
import time

from benchmarks.limits.growth import worst_growth
from benchmarks.limits.trials import TRIALS, in_a_chat
from hearhear.engine.errors import HearhearError
from testkit.processes import ROOT, environment

MEGABYTES, SECONDS = 1_000, 120
MOST_GROWTH = 30
"""Linear work takes ten times as long at ten times the size, and quadratic work a hundred."""


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


async def try_once(name, times):
    """Runs in the capped process."""
    async with in_a_chat(TRIALS[name].platform) as chat:
        act = await TRIALS[name].prepare(chat, TRIALS[name].limit * times)
        began, before, refusal = time.perf_counter(), peak_megabytes(), None
        try:
            await act()
        except HearhearError as error:
            refusal = str(error)
        seconds, more = time.perf_counter() - began, peak_megabytes() - before
    return {"refusal": refusal, "seconds": seconds, "megabytes": more}


def capped(name, times):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES * 10**6, resource.RLIM_INFINITY))

    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.limits", name, "--times", str(times)]
        env = environment(folder, {"HEARHEAR_RETRY_SECONDS": "0.01", "HEARHEAR_CACHE": folder})
        ran = subprocess.run(
            command, cwd=ROOT, env=env, preexec_fn=cap, timeout=SECONDS, stdout=-1, check=True
        )
    return json.loads(ran.stdout)


def main(names):
    faults = []
    print(
        "| Limit | Value | At it | At ten times it | Time, as a ratio | More memory |\n"
        + "|---" * 6
        + "|"
    )
    for name in names:
        trial, at, beyond = TRIALS[name], capped(name, 1), capped(name, 10)
        outcomes = ["Refused" if each["refusal"] else "Done" for each in (at, beyond)]
        ratio = beyond["seconds"] / at["seconds"]
        memory = f"{at['megabytes']:.0f}, {beyond['megabytes']:.0f} MB"
        print(
            f"| {name} | {trial.limit:,} | {' | '.join(outcomes)} | {ratio:.2f} | {memory} |",
            flush=True,
        )
        if outcomes != ["Done", "Refused" if trial.refuses else "Done"] or ratio > MOST_GROWTH:
            faults.append(f"{name}: {at}, {beyond}")
        if at["seconds"] > trial.most_seconds or at["megabytes"] > trial.most_megabytes:
            faults.append(f"{name} misses its target: {at}")
    if len(names) == len(TRIALS):
        ratio, reader, unit = worst_growth()
        print(f"\nAt ten times the text, the worst reader takes {ratio:.0f} times as long.")
        faults += [f"{reader} grows too fast on {unit!r}"] * (ratio > MOST_GROWTH)
    print(*faults, sep="\n", file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.limits", description=__doc__)
    parser.add_argument("names", nargs="*", default=list(TRIALS), help="the limits to try")
    parser.add_argument("--times", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.times:
        print(json.dumps(asyncio.run(try_once(arguments.names[0], arguments.times))), flush=True)
        os._exit(0)
    sys.exit(main(arguments.names))
