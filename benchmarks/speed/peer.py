"""A judged debate from launch to exit, beside the same in autodebater."""

import os
import sys

from benchmarks.speed.bench import hearhear, require, stats
from benchmarks.speed.debates import TOPIC
from benchmarks.speed.figures import Figure, duration
from testkit.processes import ROOT

PACKAGES = ("autodebater==0.1.14", "click==8.1.7", "typer==0.12.5")
HOME = ROOT / ".cache" / "autodebater"
# The peer reads a judge's score from the first word of its reply, and fails without one.
_SCORE = "60 "
_PEER_CALLS = 20


async def measure(bench):
    peer = (await _install(bench), "judged-debate", TOPIC, "--epochs", "3")
    ours = hearhear("debate", TOPIC, "--format", "judged", "--rounds", "3")
    seconds, calls = {}, {}
    for name, command in {"ours": ours, "peer": peer}.items():
        async with bench.instant_model(opening=_SCORE) as model:
            await bench.output(command, _env(bench, model))  # Compiles its modules.
        async with bench.model(opening=_SCORE) as model:
            seconds[name] = await bench.seconds(command, _env(bench, model))
            calls[name] = (await stats(model["url"]))["calls"]
    require(calls["ours"] >= calls["peer"] == _PEER_CALLS, f"the calls differ: {calls}")
    told = {name: f"{duration(seconds[name])}, {calls[name]} calls" for name in seconds}
    yield Figure(
        "`judged`, 3 rounds, whole process",
        told["ours"],
        f"autodebater 0.1.14: {told['peer']}",
        seconds["peer"] / seconds["ours"],
        at_least=2.2,
        shown_as="{:.2f} times as fast",
    )


def _env(bench, model):
    return bench.env(model["env"], {"OPENAI_API_BASE": model["env"]["OPENAI_BASE_URL"]})


async def _install(bench):
    program = HOME / "bin" / "autodebater"
    if not program.exists():
        install = (HOME / "bin" / "python", "-m", "pip", "install", "--no-compile", *PACKAGES)
        await bench.output((sys.executable, "-m", "venv", "--clear", HOME), os.environ)
        await bench.output(install, os.environ)
    return program
