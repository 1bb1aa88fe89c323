"""From a long thread to a decision record, with the bot as processes that get killed."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from testkit.processes import Hearhear, environment
from testkit.standins.models import Fault, ModelStandin
from testkit.standins.postgres import fresh_database
from testkit.waiting import until
from tests.analyst import QUESTION, analyst
from tests.chat.server import PLATFORMS
from tests.chat.team_thread import decide_this, team_thread


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    "workers",
    [pytest.param(0, marks=pytest.mark.slow), pytest.param(2, marks=pytest.mark.postgres)],
)
async def test_the_whole_way(platform, workers, tmp_path):
    async with AsyncExitStack() as stack:
        write = analyst()
        model = await stack.enter_async_context(ModelStandin(write))
        chat = await stack.enter_async_context(PLATFORMS[platform]())
        if platform == "discord":
            chat.world.gives_content = True
        env = environment(tmp_path, model.env, chat.env)
        if workers:
            env["HEARHEAR_DATABASE"] = stack.enter_context(fresh_database())
        processes = [
            await stack.enter_async_context(Hearhear(command, tmp_path, env))
            for command in ["serve", *["worker"] * workers]
        ]

        async def kill_and_restart():
            for process in processes:
                await process.kill()
            model.script = write
            await chat.drop_connection()
            for process in processes:
                await process.start()
            await chat.connected()

        def thread():
            cards = [m for m in chat.messages(channel) if QUESTION in m.text and not m.private]
            return chat.messages(channel, cards[0].id) if cards else []

        def saying(text):
            return [each for each in thread() if text in each.text]

        await chat.connected()
        channel = chat.channel("general")
        first, with_pdf = team_thread(chat, channel)
        draft = await decide_this(chat, first)
        assert "60 messages" in draft.text

        model.script = lambda seen: (
            Fault("hang") if "would_change" in str(seen.schema) else write(seen)
        )
        await chat.press(draft, "Start")
        await until(lambda: any("would_change" in str(seen.schema) for seen in model.requests))
        await kill_and_restart()
        (card,) = await until(lambda: [m for m in thread() if "Accept" in m.buttons], 120)
        (memo,) = saying("Vacuum it nightly")
        assert with_pdf.id.replace(".", "") in memo.text.partition("40 ms")[2][:120]

        accepted = await chat.press(card, "Accept")
        details = {"reason": "We run it", "owner": chat.member("bob"), "review": "in 6 seconds"}
        await chat.press(accepted, accepted.buttons[0], form=details)
        await kill_and_restart()
        await until(lambda: saying("time to review"), 120)
        await kill_and_restart()
        (record,) = (await chat.press(card, "Decision record")).files.values()
        await asyncio.sleep(2)  # For the sweeps that would send a second reminder.

        (reminder,) = saying("time to review")
        assert reminder.pinged == {chat.member("bob")} and "9,000 jobs" in reminder.text
        assert len(saying("Vacuum it nightly")) == 1
        assert record.startswith(b"---\nstatus: accepted\n")
        assert b'Chosen option: "PostgreSQL". We run it' in record
