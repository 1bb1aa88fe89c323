"""Posting when a message, the owner or the debate itself does not last."""

import asyncio

import pytest

from hearhear.bot.platform.chat_platform import Rejected
from testkit.waiting import until


def intercept(server, method, containing, action):
    """Await `action()` before each call of the platform's `method` for a message with that text."""
    platform = server.bot.services.platforms.get(server.platform)
    real = getattr(platform, method)

    async def intercepted(*arguments):
        if containing in arguments[-1].text:
            await action()
        return await real(*arguments)

    setattr(platform, method, intercepted)


@pytest.mark.parametrize("fault", [Rejected("No."), ValueError("A bug")], ids=["refused", "bug"])
async def test_messages_that_cannot_be_posted_are_reported_once_and_passed_over(server, fault):
    async def fail():
        raise fault

    intercept(server, "post", "Con · ", fail)
    thread = await server.begin(rounds=1)
    await until(lambda: thread.ballot, 20)
    await thread.at_rest()
    await server.restart_bot()
    await server.run("note", text="Buses are late.")
    await until(lambda: thread.saying("Buses are late"))
    await thread.at_rest()
    assert len(thread.speeches) == 2
    assert sum("could not be posted" in message.text for message in thread.messages) == 1
    assert len(server.model.requests) == 6 + 2


async def test_a_former_owner_that_wakes_in_mid_send_takes_its_copy_down(server):
    frozen, thawed = asyncio.Event(), asyncio.Event()

    async def freeze():
        frozen.set()
        await thawed.wait()

    intercept(server, "post", "Who convinced you", freeze)
    thread = await server.begin(rounds=1)
    await frozen.wait()
    async with server.successor(thread):
        ballot = await until(lambda: thread.ballot)
        await thread.at_rest()
        thawed.set()
        await until(lambda: not server.bot.services.activity["debates", "owned"])
    assert [each.id for each in thread.messages if "Who convinced" in each.text] == [ballot.id]


async def test_a_debate_makes_no_calls_while_its_messages_are_being_deleted(server):
    server.gate.clear()
    thread = await server.begin(rounds=1)
    await until(lambda: len(server.model.requests) == 2)
    first, platform = thread.id, server.bot.services.platforms.get(server.platform)
    delete = platform.delete

    async def slowly(place, id):
        server.gate.set()
        await until(lambda: not server.bot.services.activity["debates", "owned"])
        await delete(place, id)

    platform.delete = slowly
    assert "Deleted" in (await server.run("delete", id=thread.debate)).text
    assert len(server.model.requests) == 2
    assert server.chat.messages(server.general) == server.chat.messages(server.general, first) == []


async def test_a_paced_debate_keeps_its_result_back_hears_notes_and_can_be_stopped(server):
    await server.run("settings", pace=300, by="mod")
    thread = await server.begin(rounds=2)
    await until(lambda: thread.speeches)
    await asyncio.sleep(1)  # Long enough for a debate that does not wait to go on.
    assert (len(thread.speeches), len(server.model.requests)) == (1, 2)
    assert "still going" in (await server.run("verdict")).text
    assert "Later speakers" in (await server.run("note", text="Buses are late.")).text
    assert "Stopped" in (await server.run("stop")).text
    await thread.at_rest()
    assert thread.saying("was stopped") and thread.ballot is None


@pytest.mark.slow
async def test_a_paced_debate_ends_once_its_speeches_have_been_read(server):
    await server.run("settings", pace=1, by="mod")
    thread = await server.hold()
    debate = await thread.stored()
    assert await thread.holds_each_speech_once() == 4
    assert (debate.log[-1].at - debate.speeches[0].at).total_seconds() > 3.5
