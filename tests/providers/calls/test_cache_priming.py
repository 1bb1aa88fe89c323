import pytest

from hearhear.wiring import open_bot
from testkit.members import member_in
from testkit.prompt_caches import PROVIDERS, Automatic, long_context, uncached
from testkit.standins.models import Fault, ModelStandin
from tests.chat.server import until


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
