"""A scheduled debate on a suggested topic, with the bot as processes that get killed."""

import time
from contextlib import AsyncExitStack

import pytest

from hearhear.bot.store import open_store
from testkit.processes import Hearhear, environment
from testkit.standins.models import Fault, ModelStandin
from testkit.standins.postgres import fresh_database
from testkit.waiting import until
from tests.chat.server import PLATFORMS, SPEECH, TOPIC


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    "workers",
    [pytest.param(0, marks=pytest.mark.slow), pytest.param(2, marks=pytest.mark.postgres)],
)
async def test_it_is_held_once_though_the_bot_is_down_at_its_time(platform, workers, tmp_path):
    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(ModelStandin())
        chat = await stack.enter_async_context(PLATFORMS[platform]())
        env = environment(tmp_path, model.env, chat.env)
        if workers:
            env["HEARHEAR_DATABASE"] = stack.enter_context(fresh_database())
        store = await stack.enter_async_context(open_store(env["HEARHEAR_DATABASE"]))
        processes = [
            await stack.enter_async_context(Hearhear(command, tmp_path, env))
            for command in ["serve", *["worker"] * workers]
        ]

        async def kill():
            for process in processes:
                await process.kill()
            await chat.drop_connection()

        async def restart():
            for process in processes:
                await process.start()
            await chat.connected()

        async def run(name, member, **arguments):
            return await chat.command(name, arguments, channel=channel, member=member)

        def cards():
            return [m for m in chat.messages(channel) if "by the schedule" in m.text]

        def saying(text):
            return [
                m for card in cards() for m in chat.messages(channel, card.id) if text in m.text
            ]

        await chat.connected()
        channel, (club, mention) = chat.channel("general"), chat.group("club")
        await run("settings", "mod", rounds=1, pace=1, floor=2, voting_window=1)
        await run("schedule", "mod", when="0 12 29 2 *", notify=mention)
        await run("suggest", "ann", topic="Is rain underrated?")
        await chat.press(await run("suggest", "bob", topic=TOPIC), "Back this", member="cat")

        await kill()
        missed = time.time() - 600
        await store.database.write(("UPDATE schedules SET due_at = ?, wake_at = ?", missed, missed))
        model.script = lambda seen: None if seen.schema else Fault("hang")
        await restart()
        await until(lambda: cards() and any(not seen.schema for seen in model.requests), 120)
        await kill()
        model.script = None
        await restart()
        await until(lambda: saying("Who convinced you?"), 120)

        [card], [(id,)] = cards(), await store.database.read("SELECT id FROM debates")
        debate = (await store.archive.get(id)).debate()
        assert debate.plan.options.topic == TOPIC and card.pinged == {club}
        posted = [SPEECH.sub("", each.text) for each in saying("") if SPEECH.match(each.text)]
        assert posted == [speech.text for speech in debate.speeches] and len(posted) == 4
        assert len(saying("The floor is open")) == 1
        assert [entry.phase for entry in debate.log if entry.kind == "poll"] == ["after"]
        assert "Next topic: Is rain underrated?" in (await run("schedule", "ann")).text
