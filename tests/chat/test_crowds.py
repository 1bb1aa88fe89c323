import asyncio

import pytest

from hearhear.bot.platform.chat_platform import Reaction
from testkit.waiting import until
from tests.chat.server import vote_counts
from tests.chat.test_votes import votes_become


def members(side, count):
    return [f"{side}{number}" for number in range(count)]


def calls_made(chat):
    return chat.calls.total() if chat.platform == "slack" else len(chat.traffic.calls)


async def test_five_thousand_voters_are_counted_with_no_call_for_each(server):
    thread = await server.hold()
    server.chat.member("robot", bot=True)
    server.chat.crowd(thread.ballot, "👍", [*members("pro", 2000), "robot"])
    server.chat.crowd(thread.ballot, "👎", members("con", 3000))
    before = calls_made(server.chat)
    assert vote_counts(await server.run("verdict")) == "Pro 2,000, Con 3,000"
    assert calls_made(server.chat) - before < 80


async def test_a_burst_of_reactions_does_not_load_the_debate_for_each(server, monkeypatch):
    thread, archive, loads = await server.hold(), server.bot.store.archive, []
    load = archive.get
    monkeypatch.setattr(archive, "get", lambda id: loads.append(id) or load(id))
    where = (server.platform, server.general, thread.ballot.id)
    await asyncio.gather(
        *(server.bot.reacted(*where, Reaction(name, "👎"), True) for name in members("con", 500))
    )
    assert len(loads) <= 5  # Each edit of its cards loads it too.
    await votes_become(thread, con=500)


def hide_reactions(chat):
    if chat.platform == "slack":
        chat.most_reactors_named = 3
    else:
        for _ in range(50):
            chat.fail_next("500", path="/reactions/", method="GET")


async def test_a_count_that_is_incomplete_says_so(server):
    thread = await server.hold()
    server.chat.crowd(thread.ballot, "👍", members("pro", 10))
    hide_reactions(server.chat)
    verdict = (await server.run("verdict")).text
    assert "count is incomplete" in verdict and "Swing" not in verdict


@pytest.mark.slow
async def test_a_count_that_is_incomplete_decides_nothing(start):
    server = await start(hearhear_poll_seconds=2)
    thread = await server.begin(format="oxford", rounds=1)
    after = await until(lambda: thread.saying("vote after the debate is open"))
    hide_reactions(server.chat)
    for name in members("con", 5):
        await server.chat.react(after, "👎", member=name)
    await until(lambda: thread.saying("The result is in"))
    assert thread.saying("is incomplete, so it decides nothing")
    assert (await thread.stored()).verdict.decided_by == "ballot"
