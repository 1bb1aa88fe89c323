"""The speed benchmark's arithmetic, and a run of it too small to mean anything."""

import subprocess
import sys

import pytest

from benchmarks.speed.figures import Figure, slowdown
from benchmarks.speed.formats import longest_chain
from benchmarks.speed.prefix import uncached
from hearhear.engine.state.plan import Step
from testkit.processes import ROOT
from tests.engine.harness import Harness


def step(id, *needs, **more):
    return Step(id=id, seat="", stage="", needs=needs, **more)


def test_a_chain_follows_needs_and_counts_only_calls():
    steps = [
        step("topic", returns="announcement"),
        step("plain", "topic"),
        step("checked", "topic", checks=("facts", "protocol")),
        step("vote", "plain", "checked", returns="poll"),
        step("ballot", "vote", returns="ballot"),
        step("aside", "plain", returns="score"),
    ]
    assert longest_chain(steps) == 3


@pytest.mark.parametrize(("format", "calls", "chain"), [("standard", 11, 6), ("judged", 21, 9)])
async def test_three_rounds_take_no_more_call_times_than_they_must(format, calls, chain):
    hall = await Harness.open(None, format=format, rounds=3)
    await hall.run()
    assert sum(entry.usage.calls for entry in hall.log) == calls
    assert longest_chain(hall.plan.steps) == chain


def test_only_the_longest_prefix_that_the_cache_already_holds_is_free():
    assert uncached([("abcd", 1, 1), ("abXY", 2, 2), ("abcdef", 3, 3), ("Zabcd", 4, 4)]) == 13
    assert uncached([("abcd", 1, 3), ("abcd", 2, 4), ("abcd", 5, 6)]) == 8


@pytest.mark.parametrize(
    ("figure", "ending"),
    [
        (slowdown("", 2.6, 2, "", 1.3), "| 1.30 times | at most 1.30 times | yes |"),
        (slowdown("", 2.7, 2, "", 1.3), "| 1.35 times | at most 1.30 times | NO |"),
        (slowdown("", 9, 2, ""), "| 4.50 times |  |  |"),
        (Figure("", "", "", 2.1, at_least=2.2), "| at least 2.20 times | NO |"),
        (Figure("", "", "", 2.3, at_least=2.2), "| at least 2.20 times | yes |"),
    ],
)
def test_a_figure_says_whether_its_target_holds(figure, ending):
    assert str(figure).endswith(ending) and figure.missed == ("NO" in ending)


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_every_row_that_needs_no_real_model_runs():
    command = [sys.executable, "-m", "benchmarks.speed", "--tiny", "--skip", "embedded"]
    table = subprocess.run(command, cwd=ROOT, stdout=-1, text=True, check=True).stdout
    for baseline in ("autodebater", "a chain of 5", "import openai", "a bare loop", "100 stored"):
        assert baseline in table
    assert "Memory after 8" in table.splitlines()[-1]
