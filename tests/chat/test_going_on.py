"""A retry, or a note after the ballot, sets a debate going again, and must keep to the limits."""

import asyncio

from testkit.standins.models import Fault
from testkit.waiting import until


async def stopped(server, by="ann", **arguments):
    server.gate.clear()
    thread = await server.begin(rounds=1, **arguments)
    await server.run("stop", id=thread.debate, by=by)
    await thread.at_rest()
    return thread


async def resumptions(thread):
    return sum(entry.kind == "resumption" for entry in (await thread.stored()).log)


async def test_what_a_manager_stopped_only_a_manager_continues(server):
    thread = await stopped(server, by="mod")
    assert "only a manager" in (await server.run("retry")).text
    assert "Going on" in (await server.run("retry", by="mod")).text
    await server.run("stop")
    assert "Going on" in (await server.run("retry")).text
    assert await resumptions(thread) == 2


async def test_retries_at_the_same_moment_resume_once_and_keep_to_the_channels_limit(start):
    server = await start(hearhear_debates_per_channel=1)
    threads = [await stopped(server), await stopped(server)]
    await asyncio.gather(*(server.run("retry", id=each.debate) for each in threads * 3))
    assert sorted([await resumptions(each) for each in threads]) == [0, 1]


async def test_stopping_and_retrying_cannot_fill_a_thread(start):
    server = await start(hearhear_debates_per_hour=2)
    thread = await stopped(server)
    for _ in range(2):
        await server.run("retry")
        await server.run("stop")
    assert "2 times in the last hour" in (await server.run("retry")).text
    assert "Going on" in (await server.run("retry", by="mod")).text
    assert await resumptions(thread) == 3


async def test_with_the_budget_spent_neither_a_retry_nor_a_note_sets_a_debate_going(server):
    ended, halted = await server.hold(), await stopped(server)
    await server.bot.store.database.write(("UPDATE spending SET input_tokens = 1000000",))
    assert "0 are left of this server's" in (await server.run("retry", id=halted.debate)).text
    assert (
        "0 are left of this server's" in (await server.run("note", text="Hm", id=ended.debate)).text
    )
    assert [(await each.stored()).status for each in (ended, halted)] == ["completed", "stopped"]


async def test_a_note_after_the_ballot_needs_room_in_the_channel(start):
    server = await start(hearhear_debates_per_channel=1)
    ended = await server.hold()
    server.gate.clear()
    await server.begin()
    assert "1 debate at once" in (await server.run("note", text="Hm", id=ended.debate)).text
    assert "Noted" in (await server.run("note", text="Hm")).text


async def test_a_result_stands_when_the_second_ruling_fails(server):
    thread = await server.hold()
    result = thread.headline.text.splitlines()[2]
    server.script = lambda seen: Fault("no_credit")
    await server.run("note", text="Buses are late.", by="bob")
    await until(lambda: thread.saying("cannot go on"))
    await thread.at_rest()
    assert result in thread.headline.text
    verdict = await server.run("verdict")
    assert "Members' vote" in verdict.text and "credit" in verdict.text


async def test_without_an_id_members_stop_and_speak_in_their_own_debate(server):
    anns = await server.begin(play="pro", rounds=1)
    bobs = await server.begin(play="pro", rounds=1, by="bob")
    await until(lambda: anns.saying("floor is yours") and bobs.saying("floor is yours"))
    assert "Your speech is in" in (await server.run("speak", text="Cars are loud.")).text
    await server.run("stop")
    assert [(await each.stored()).status for each in (anns, bobs)] == ["stopped", "waiting"]
