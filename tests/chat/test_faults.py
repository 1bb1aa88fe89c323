import asyncio
import gc
import sqlite3
import weakref
from contextlib import closing

from hearhear.bot.store.sql import sqlite
from hearhear.wiring import open_bot
from testkit.standins.models import Fault
from testkit.waiting import until


async def test_a_speech_stands_once_when_the_platform_stores_it_and_hangs_up(server):
    server.model.queue("Cars choke the streets that children have to cross.")
    server.chat.hang_up_after_storing("children have to cross")
    server.chat.hang_up_after_storing("Who convinced you")
    server.chat.hang_up_after_storing("Where do you stand")
    thread = await server.hold()
    assert await thread.holds_each_speech_once() == 4
    assert len(thread.messages) == 5
    assert len(server.chat.messages(server.general)) == 1


async def test_a_debate_is_whole_when_a_quarter_of_the_platforms_calls_fail(server):
    server.gate.clear()
    thread = await server.begin(rounds=2)
    server.chat.fail_randomly(0.25, seed=3)
    server.gate.set()
    await thread.at_rest()
    assert await thread.holds_each_speech_once() == 6
    assert len(thread.messages) == 7


async def test_a_restart_in_mid_debate_loses_and_repeats_nothing(server):
    def pause_at_the_rebuttal(seen):
        if len(server.model.requests) == 2:
            server.gate.clear()

    server.script = pause_at_the_rebuttal
    thread = await server.begin(rounds=2)
    await until(lambda: len(thread.speeches) == 2 and len(server.model.requests) == 4)
    await server.stop_bot()
    server.gate.set()
    await server.start_bot()
    await thread.at_rest()
    assert await thread.holds_each_speech_once() == 6
    assert len(server.model.requests) == 8 + 2  # Only the two calls in flight are made again.


async def test_a_debate_out_of_credit_fails_in_plain_words_and_retry_continues_it(server):
    server.script = lambda seen: Fault("no_credit") if seen.schema else None
    thread = await server.hold()
    assert "credit" in thread.saying("cannot go on").text
    assert "Failed" in thread.headline.text
    assert "`retry`" in (await server.run("verdict")).text

    server.script, speeches = None, [speech.id for speech in thread.speeches]
    await server.run("retry", by="bob")
    await thread.at_rest()
    assert thread.ballot and [speech.id for speech in thread.speeches] == speeches


async def test_a_locked_thread_stops_the_debate_and_the_channel_is_told(server):
    server.gate.clear()
    thread = await server.begin()
    server.chat.lock_thread(server.general, thread.id)
    server.script = lambda seen: server.gate.clear() if len(server.model.requests) == 2 else None
    server.gate.set()
    await until(lambda: "Stopped" in thread.headline.text)
    assert "locked" in thread.headline.text
    assert (await thread.stored()).status == "stopped"


async def test_a_deleted_ballot_keeps_its_votes_and_the_verdict_still_answers(server):
    thread = await server.hold()
    await server.chat.react(thread.ballot, "👍", member="ann")
    assert "Pro 1" in (await server.run("verdict")).text
    server.chat.delete_message(thread.ballot)
    assert "Pro 1" in (await server.run("verdict")).text


async def test_commands_and_debates_go_on_after_the_connection_drops(server):
    server.gate.clear()
    thread = await server.begin(rounds=1)
    await server.chat.drop_connection()
    server.gate.set()
    await thread.at_rest()
    assert await thread.holds_each_speech_once() == 4
    assert thread.debate in (await server.run("history")).text


async def test_a_locked_database_is_waited_out_and_members_are_told(start, monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.05)
    server = await start()
    server.gate.clear()
    thread = await server.begin(rounds=1)
    await until(lambda: len(server.model.requests) == 2)
    # The platform has the thread a moment before the bot has stored it.
    await until(lambda: server.bot.store.archive.thread(thread.debate), 20)
    path = server.bot.settings.hearhear_database
    with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as intruder:
        await asyncio.to_thread(intruder.execute, "BEGIN IMMEDIATE")
        server.gate.set()
        assert "locked the database" in (await server.run("note", text="Hello")).text
        await until(lambda: thread.saying("locked the database"))
    await thread.at_rest()
    assert await thread.holds_each_speech_once() == 4
    assert len(server.model.requests) == 6


async def test_a_debate_that_cannot_be_read_holds_up_no_other(server):
    server.gate.clear()
    threads = [await server.begin(rounds=1), await server.begin(rounds=1)]
    damaged, sound = sorted(threads, key=lambda thread: thread.debate)
    await server.stop_bot()
    with closing(sqlite3.connect(server.bot.settings.hearhear_database)) as file, file:
        newer = '{"kind": "from a later release"}'
        file.execute("UPDATE entries SET body = ? WHERE debate = ?", (newer, damaged.debate))
    server.gate.set()
    await server.start_bot()
    await until(lambda: sound.ballot, 20)
    assert "newer hearhear" in (await server.run("verdict", id=damaged.debate)).text
    assert sound.debate in (await server.run("history")).text


async def test_a_second_process_lets_go_of_a_deleted_debate_that_it_stood_by_for(server):
    server.gate.clear()
    thread = await server.begin(rounds=1)
    async with open_bot(server.bot.settings) as second, asyncio.timeout(20):
        live = await second.services.open_debates.require(thread.debate)
        await second.resume(thread.debate)
        await asyncio.sleep(0.1)  # It finds the owner alive, and stands by.
        await server.bot.store.debates.delete(thread.debate)
        await until(lambda: live.gone)
        held, live = weakref.ref(live), None
        while held():
            gc.collect()
            await asyncio.sleep(0.05)
