import asyncio
from contextlib import suppress

import pytest

from hearhear.engine.ports import Request, Turn
from hearhear.providers.apis.faults import TimedOut
from hearhear.providers.calls.cache_priming import CachePriming
from hearhear.wiring import open_bot
from testkit.members import member_in
from testkit.prompt_caches import PROVIDERS, Automatic, long_context, uncached
from testkit.standins.models import Fault, ModelStandin
from testkit.waiting import until


async def calls_of(model, spec="openai:standin", **arguments):
    async with open_bot(model.settings(spec.partition(":")[0], hearhear_model=spec)) as bot:
        reply = await bot.run("debate", member_in("a"), {"topic": "Cats beat dogs", **arguments})
        async for _ in bot.follow(reply.debate):
            pass
        assert (await bot.store.archive.get(reply.debate)).debate().status == "completed"
    return [*model.framings, *model.requests]


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_long_context_is_paid_for_once_by_the_speakers_and_once_by_the_judge(provider):
    spec, rules = PROVIDERS[provider]
    async with ModelStandin(first_token=0.02, characters=900) as model:
        calls = await calls_of(model, spec, rounds=3, context=long_context(20_000))
    assert Automatic().bill(calls) <= 3.7 * 20_000
    assert rules.bill(calls) <= 0.45 * uncached(calls)
    assert not any("Basil" in call.prompt for call in calls[-2:])


async def test_with_a_short_context_no_call_waits_for_another():
    async with ModelStandin() as model:

        async def in_pairs(seen):
            pair = (model.requests.index(seen) | 1) + 1
            await until(lambda: len(model.requests) >= pair)

        model.script = in_pairs
        assert len(await calls_of(model, rounds=1, context=long_context(3_000))) == 7


async def test_when_the_first_call_fails_the_next_takes_its_place():
    async with ModelStandin(first_token=0.02) as model:
        model.queue(Fault("server_error"))
        _, _, first, second, *_ = await calls_of(model, rounds=1, context=long_context(5_000))
    assert first.ended <= second.started


async def test_when_the_first_call_times_out_the_others_go_together():
    priming, together = CachePriming(), asyncio.Barrier(3)
    request = Request("", (Turn("user", long_context(5_000)), Turn("user", "Speak.")), 100)

    async def call(hangs):
        with suppress(TimedOut):
            async with priming.turn_of(request):
                await asyncio.sleep(0)
                if hangs:
                    raise TimedOut("Too long.")
                return await together.wait()

    async with asyncio.timeout(20):
        _, *others = await asyncio.gather(*map(call, (True, False, False, False)))
    assert sorted(others) == [0, 1, 2]


@pytest.mark.parametrize(("context", "marks"), [("", 0), ("Buses run late.", 1)])
async def test_a_ballot_does_not_pay_to_cache_a_transcript_that_no_other_call_reads(context, marks):
    async with ModelStandin() as model:
        *_, ballot = await calls_of(model, "anthropic:standin", rounds=1, context=context)
    parts = ballot.body["messages"][0]["content"]
    assert ["cache_control" in part for part in parts] == [True] * marks + [False, False]
