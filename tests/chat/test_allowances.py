import asyncio
import re

import pytest

from hearhear.bot.platform.scope import Invocation, Member, Place
from hearhear.engine.values import Usage
from testkit.waiting import until
from tests.chat.server import TOPIC


async def spend(thread, member, tokens):
    server = thread.server
    payer = (await server.bot.store.archive.get(thread.debate)).scope.payer
    usage = Usage(calls=1, input_tokens=tokens)
    await server.bot.store.spending.record(payer, "m", usage, None, server.chat.member(member))


async def test_a_member_may_chat_and_ask_only_so_often(start):
    server = await start(hearhear_asks_per_minute=3)
    await server.hold()
    answers = await asyncio.gather(*(server.run("chat", message=f"Hi {n}") for n in range(6)))
    assert sum("3 times a minute" in answer.text for answer in answers) == 3
    assert "3 times a minute" in (await server.run("ask", question="Why?")).text
    assert "a minute" not in (await server.run("chat", message="Hi", by="bob")).text


async def test_a_member_who_has_used_their_share_is_refused_and_others_are_not(server):
    thread = await server.hold()
    for member in ("ann", "mod"):
        await spend(thread, member, 250_000)
    calls = len(server.model.requests)
    for name, arguments in [
        ("debate", {"topic": TOPIC}),
        ("chat", {"message": "Hi"}),
        ("ask", {"question": "Why?"}),
        ("note", {"text": "Trams exist."}),
    ]:
        assert "left of your share" in (await server.run(name, **arguments)).text
    assert len(server.model.requests) == calls
    for member in ("bob", "mod"):
        assert "your share" not in (await server.run("chat", message="Hi", by=member)).text


async def test_what_a_debate_uses_counts_against_its_starter(server):
    thread = await server.hold()
    record = await server.bot.store.archive.get(thread.debate)
    used = await server.bot.store.spending.of_member(record.scope.payer, record.starter)
    assert used == (record.debate().usage.tokens, 1)


async def test_managing_ones_own_dm_is_no_way_round_the_share(start):
    server = await start(hearhear_daily_tokens=4_400)
    direct = server.chat.direct("ann")
    await server.run("chat", message="Hi", channel=direct)
    assert "your share" in (await server.run("chat", message="Again", channel=direct)).text


async def test_a_first_debate_may_exceed_the_share_up_to_half_the_budget(start):
    server = await start(hearhear_daily_tokens=60_000, hearhear_member_share=0.05)
    assert "your share" in (await server.run("debate", topic=TOPIC, rounds=10)).text
    await server.hold()
    assert "your share" in (await server.run("debate", topic=TOPIC, rounds=1)).text


async def test_a_debate_that_could_not_finish_is_refused_with_one_that_can(start):
    server = await start(hearhear_daily_tokens=30_000, hearhear_member_share=0)
    refusal = await server.run("debate", topic=TOPIC, rounds=10)
    assert refusal.private and not server.model.requests
    rounds = int(re.search(r"With `rounds:(\d)` it would fit", refusal.text)[1])
    assert (await (await server.hold(rounds=rounds)).stored()).status == "completed"


async def test_debates_that_start_together_cannot_count_on_the_same_tokens(start):
    server = await start(hearhear_daily_tokens=25_000, hearhear_member_share=0)
    server.gate.clear()
    answers = await asyncio.gather(
        *(
            server.run("debate", topic=TOPIC, rounds=1, by=name, channel=server.chat.channel(name))
            for name in ("ann", "bob", "cat", "dan")
        )
    )
    assert sum("Starting" in answer.text for answer in answers) == 1


async def test_a_member_cannot_start_two_first_debates_at_once(start):
    server = await start(hearhear_daily_tokens=200_000, hearhear_member_share=0.05)
    server.gate.clear()
    rooms = [server.chat.channel(name) for name in ("east", "west")]
    answers = await asyncio.gather(
        *(server.run("debate", topic=TOPIC, rounds=1, channel=room) for room in rooms)
    )
    assert sorted("your share" in answer.text for answer in answers) == [False, True]


async def test_debates_that_all_fit_are_each_admitted_at_the_first_try(server):
    scope = (await server.bot.store.archive.get((await server.hold()).debate)).scope
    debates, together = server.bot.store.debates, asyncio.Barrier(4)
    create, tries = debates.create, []

    async def create_once_all_have_checked(*arguments):
        tries.append(arguments)
        if len(tries) <= together.parties:
            await together.wait()
        return await create(*arguments)

    debates.create = create_once_all_have_checked
    server.gate.clear()
    asking = [
        Invocation(Place(scope), Member(name, name), ignores_channel_limit=True) for name in "abcd"
    ]
    await asyncio.gather(*(server.bot.run("debate", by, {"topic": TOPIC}) for by in asking))
    assert len(tries) == 4


@pytest.mark.parametrize(
    ("spender", "tokens", "limit"),
    [("bob", 990_000, "this server's"), ("ann", 225_000, "your share")],
)
async def test_tokens_spent_while_a_debate_is_admitted_count_against_it(
    server, spender, tokens, limit
):
    thread, debates = await server.hold(), server.bot.store.debates
    create = debates.create

    async def spend_and_create(*arguments):
        await spend(thread, spender, tokens)
        return await create(*arguments)

    debates.create = spend_and_create
    assert f"of {limit}" in (await server.run("debate", topic=TOPIC)).text


async def reserved(server):
    return await server.bot.store.database.read("SELECT * FROM reservations")


async def test_stopping_frees_the_tokens_of_calls_in_flight(server):
    server.gate.clear()
    thread = await server.begin()
    await until(lambda: server.model.requests)
    assert await reserved(server)
    await server.run("stop")
    await thread.at_rest()
    assert not await reserved(server)


async def test_a_call_that_is_stopped_while_it_sets_tokens_aside_frees_them(server):
    scope = (await server.bot.store.archive.get((await server.hold()).debate)).scope
    spending, reserve = server.bot.store.spending, server.bot.store.spending.reserve

    async def reserve_and_be_stopped(*arguments):
        await reserve(*arguments)
        chatting.cancel()
        await asyncio.sleep(1)

    spending.reserve = reserve_and_be_stopped
    asking = Invocation(Place(scope), Member("ann", "ann"))
    chatting = asyncio.create_task(server.bot.run("chat", asking, {"message": "Hi"}))
    await asyncio.wait([chatting])
    async with asyncio.timeout(10):
        while await reserved(server):
            await asyncio.sleep(0.01)


async def test_a_first_debate_above_the_share_can_be_resumed(start):
    server = await start(hearhear_daily_tokens=80_000, hearhear_member_share=0.1)
    server.gate.clear()
    await server.begin(rounds=3)
    await server.run("stop")
    assert "Going on" in (await server.run("retry")).text
