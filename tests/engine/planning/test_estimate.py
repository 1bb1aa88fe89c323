"""The estimate, against what the engine really sends to a model that writes as much as asked."""

import json
import random
import re

import pytest

from hearhear.engine.planning.estimate import estimate
from hearhear.engine.state.options import Human
from hearhear.engine.values import Usage
from testkit.standins.replies import instance, prose
from testkit.standins.scripted import prompt_of
from tests.engine.harness import CATALOG, Harness, asks_for, well_behaved

CHARACTERS_A_WORD = 6


def as_long_as_asked(request):
    if asks_for(request, "relationships"):  # A private strategy has word limits too.
        rng = random.Random(prompt_of(request))
        limits = {"reading": 100, "plan": 60}
        written = {key: prose(rng, words * CHARACTERS_A_WORD) for key, words in limits.items()}
        return json.dumps(instance(request.schema, rng) | written)
    if request.schema:
        return well_behaved(request)
    words = int((re.findall(r"(\d+) words", request.turns[-1].text) or [60])[-1])
    text = prose(random.Random(prompt_of(request)), words * CHARACTERS_A_WORD)
    code = "total = total + price * count\n" * 60
    return f"{text}\n\n```python\n{code}```" if request.max_tokens > 6_000 else text


def used(log):
    return sum((entry.usage for entry in log), Usage())


def assert_close(estimated, real):
    """Too low, and a debate runs out of budget half-way. Too high, and it is refused in vain."""
    assert estimated.calls == real.calls
    assert 0.95 * real.tokens <= estimated.tokens <= 1.25 * real.tokens


@pytest.mark.parametrize("format", [each.name for each in CATALOG.formats()])
@pytest.mark.parametrize(
    "options",
    [{}, {"rounds": 5, "words": 400, "context": "Buses run late. " * 900, "fact_check": True}],
    ids=["plain", "large"],
)
async def test_every_format_uses_the_estimated_calls_and_nearly_the_tokens(format, options):
    debate = await Harness.held(as_long_as_asked, format=format, **options)
    assert debate.status == "completed"
    assert_close(estimate(debate.plan), used(debate.log))


async def test_only_what_is_left_of_a_debate_is_counted():
    debate = await Harness.held(as_long_as_asked, generate_names=True)
    half = len(debate.log) // 2
    assert_close(estimate(debate.plan), used(debate.log))
    assert_close(estimate(debate.plan, debate.log[:half]), used(debate.log[half:]))
    assert estimate(debate.plan, debate.log) == Usage()


async def test_a_note_after_the_ballot_costs_a_second_ruling():
    debate = await Harness.held(as_long_as_asked)
    await debate.note("The bridge closes in May.")
    noted = debate.log
    await debate.run()
    assert_close(estimate(debate.plan, noted), used(debate.log[len(noted) :]))


async def test_a_persons_speeches_take_no_calls():
    models = await Harness.open(rounds=1)
    mixed = await Harness.open(rounds=1, humans={"pro": Human(member="m1", name="Ann")})
    assert estimate(mixed.plan).calls == estimate(models.plan).calls - 2
