"""Abilities in combination: whatever is chosen and whatever goes wrong, a debate ends."""

import asyncio
import random
import re
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from hearhear.engine.errors import Refused
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.human_turns import awaited, human_speech
from hearhear.engine.state.log import PRIVATE, Resumption
from hearhear.engine.state.order import running_order
from hearhear.engine.values import Usage
from testkit.standins.scripted import ScriptedModel
from tests.engine.harness import CATALOG, Harness, asks_for

FORMATS = [format.name for format in CATALOG.formats()]
FALSE = {"claim": "9%", "reason": "No.", "result": "false", "sources": [], "query": "q"}


class Till:
    spent = Usage()

    async def reserve(self, tokens):
        pass

    async def settle(self, reserved, model, usage):
        self.spent += usage


def run_the_clock_out(harness):
    now = datetime.now(UTC)
    clocks = {"poll": {"closes": now}, "summons": {"deadline": now}}
    harness.log = tuple(entry.model_copy(update=clocks.get(entry.kind)) for entry in harness.log)


async def get_it_moving(harness, *, speaks):
    if harness.status == "failed":
        assert re.search("Declined|no usable reply", harness.log[-1].reason)
        await harness.add(Resumption())
    elif awaited(harness.plan, harness.log) and speaks:
        await harness.add(human_speech(harness.plan, harness.log, "sam", "Sam", "I disagree."))
    else:
        run_the_clock_out(harness)


@pytest.mark.parametrize("seed", range(24))
async def test_any_debate_ends_with_everything_shown_once_and_in_order(seed):
    chance = random.Random(seed)

    def sometimes(value, otherwise=False):
        return value if chance.random() < 0.35 else otherwise

    async def script(request):
        for _ in range(chance.randrange(20)):
            await asyncio.sleep(0)
        if chance.random() < 0.04:
            await harness.note("A fact.")
        if chance.random() < 0.06:
            return Refused("Declined.")
        if request.schema and chance.random() < 0.3:
            return "Not JSON."
        return {"claims": sometimes([FALSE], [])} if asks_for(request, "claims") else None

    format = FORMATS[seed % len(FORMATS)]
    sides = (await Harness.open(format=format)).plan.sides
    person = {"member": "sam", "name": "Sam"}
    till = Till()
    harness = await Harness.open(
        ScriptedModel(
            script, demonstration=sometimes(True), context_tokens=sometimes(4_096, 50_000)
        ),
        meter=till,
        format=format,
        rounds=chance.randint(1, 2),
        humans=sometimes({chance.choice(sides).id: person}, {}) if sides else {},
        judge=not sometimes(True),
        judge_models=sometimes(("scripted:model",) * 3, ()),
        fact_check=sometimes(True),
        fact_check_retries=chance.randint(0, 1),
        search=sometimes(True),
        generate_names=sometimes(True),
        swap_sides=sometimes(True),
        poll_seconds=sometimes(60, 0),
        voting_window=sometimes(60, 0),
    )
    for _ in range(100):
        await harness.run()
        if harness.status == "completed":
            break
        await get_it_moving(harness, speaks=not sometimes(True))
        harness = harness.restarted()

    assert harness.status == "completed"
    assert sum((entry.usage for entry in harness.log), Usage()) == till.spent
    orders = [running_order(harness.plan, harness.log[:n]) for n in range(len(harness.log) + 1)]
    assert all(after[: len(before)] == before for before, after in pairwise(orders))
    public = [entry.number for entry in harness.log if entry.kind not in PRIVATE]
    assert sorted(entry.number for entry in harness.shown) == public
    if harness.entries("ballot") or harness.entries("score"):
        assert verdict(harness.plan, harness.log) is not None
