"""What the bot says happened, happened; and what is asked for twice happens once."""

import asyncio
import time

import pytest

from hearhear.wiring import open_bot
from testkit.waiting import until


async def test_delete_says_when_the_platform_keeps_the_messages(server):
    thread = await server.hold()
    if server.platform == "slack":
        server.chat.fail_next("chat.delete", *["compliance_exports_prevent_deletion"] * 20)
    else:
        server.chat.lock_thread(server.general, thread.id)
    answer = await server.run("delete", id=thread.debate)
    assert "still in the chat" in answer.text and "Deleted" not in answer.text


@pytest.mark.parametrize("start", ["discord"], indirect=True)
async def test_delete_takes_the_topic_out_of_the_threads_title(server):
    thread = await server.hold()
    id = thread.id
    assert "Deleted" in (await server.run("delete", id=thread.debate)).text
    assert server.chat.world.channels[id].name == "Deleted debate"


@pytest.mark.parametrize("elsewhere", [False, True])
async def test_a_forgotten_note_leaves_a_running_debates_prompts(server, elsewhere):
    server.gate.clear()
    thread = await server.begin()
    await until(lambda: len(server.model.requests) >= 2)
    await server.run("note", text="My salary is secret.", by="bob")
    if elsewhere:
        async with open_bot(server.bot.settings) as other:
            await other.store.erasure.forget(server.chat.member("bob"), None, whole_server=False)
        log = await server.bot.services.open_debates.require(thread.debate)
        await until(lambda: "salary" not in str(log.entries))
    else:
        await server.run("forget", confirm=True, by="bob")
    server.gate.set()
    await thread.at_rest()
    assert not any("salary" in seen.prompt for seen in server.model.requests)


@pytest.mark.slow
async def test_nobody_forfeits_while_the_platform_is_down(start):
    server = await start(hearhear_turn_minutes=2 / 60)
    thread = await server.begin(rounds=1, play="pro")
    await until(lambda: thread.saying("the floor is yours"))
    server.chat.fail_randomly(1, seed=1)
    await asyncio.sleep(4)
    assert "forfeit" not in [entry.kind for entry in (await thread.stored()).log]
    server.chat.fail_randomly(0, seed=1)
    await until(lambda: thread.saying("forfeits"))


async def test_pressing_rematch_twice_starts_one_debate(server):
    thread = await server.hold()
    await asyncio.gather(*(server.chat.press(thread.ballot, "Rematch") for _ in range(2)))
    third = await server.chat.press(thread.ballot, "Rematch", member="bob")
    assert "started already" in third.text
    assert len(await server.bot.store.database.read("SELECT id FROM debates")) == 2


async def test_a_note_or_a_speech_that_is_sent_twice_counts_once(server):
    thread = await server.begin(rounds=2, play="pro")
    for _ in range(2):
        await thread.at_rest()
        await server.run("speak", text="Cars are loud.")
        await server.run("note", text="Trams exist.")
    texts = [getattr(entry, "text", "") for entry in (await thread.stored()).log]
    assert (texts.count("Cars are loud."), texts.count("Trams exist.")) == (1, 1)


async def test_a_link_as_context_is_said_to_be_unread(server):
    thread = await server.hold(context="https://example.org/report")
    assert thread.saying("I don't open links")
    cited = "The council counted the cars in May and in June. " * 5 + "https://example.org/report"
    assert not (await server.hold(context=cited)).saying("I don't open links")


@pytest.mark.slow
async def test_setting_the_clock_back_does_not_stall_a_paced_debate(server, monkeypatch):
    await server.run("settings", pace=1, by="mod")
    thread = await server.begin(rounds=1)
    await until(lambda: thread.speeches)
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() - 3600)
    await until(lambda: thread.ballot, 30)
