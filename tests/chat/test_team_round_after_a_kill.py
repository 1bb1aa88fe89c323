"""A Public Forum round of two members and two models, with the bot as processes that get killed."""

import asyncio
import json
import re
from contextlib import AsyncExitStack

import pytest

from testkit.processes import Hearhear, environment
from testkit.standins.models import Fault, ModelStandin
from testkit.standins.postgres import fresh_database
from testkit.waiting import until
from tests.chat.server import PLATFORMS, TOPIC

SEATS = {"ann": "Pro 1", "bob": "Con 2"}
TURNS = {"ann": 7, "bob": 7}
"""A constructive and a summary, or a rebuttal and a final focus, and five turns in crossfire."""


@pytest.mark.parametrize(
    ("platform", "workers"),
    [
        *(pytest.param(platform, 0, marks=pytest.mark.slow) for platform in PLATFORMS),
        pytest.param("discord", 1, marks=pytest.mark.postgres),
    ],
)
async def test_the_whole_round(platform, workers, tmp_path):
    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(ModelStandin())
        chat = await stack.enter_async_context(PLATFORMS[platform]())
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
            model.script = None
            await chat.drop_connection()
            await asyncio.gather(*(process.start() for process in processes))
            await chat.connected()

        def thread():
            cards = [m for m in chat.messages(channel) if TOPIC in m.text and not m.private]
            return chat.messages(channel, cards[0].id) if cards else []

        def saying(text):
            return [each for each in thread() if text in each.text]

        await chat.connected()
        channel = chat.channel("general")
        options = {"topic": TOPIC, "format": "pf", "open_seats": True}
        await chat.command("debate", options, channel=channel)
        (offer,) = await until(lambda: saying("Take a seat"), 120)
        await chat.press(offer, SEATS["ann"], member="ann")
        await kill_and_restart()
        await chat.press(offer, SEATS["bob"], member="bob")
        await chat.press(offer, "Begin", member="ann")

        members = {chat.member(name): name for name in SEATS}
        for turn in range(sum(TURNS.values())):
            calls = await until(lambda n=turn: saying("the floor is yours")[n:], 120)
            (member,) = (members[id] for id in calls[0].pinged)
            if turn == 1:  # Ann's question, whose answer is cut off.
                assert "one question for the crossfire" in calls[0].text
                model.script, asked = lambda _: Fault("hang"), len(model.requests)
            await chat.press(calls[0], "Speak", member=member, form={"text": f"Turn {turn}."})
            if turn == 1:
                await until(lambda n=asked: len(model.requests) > n)
                await kill_and_restart()

        (ballot,) = await until(lambda: saying("Who convinced you?"), 120)
        exported = await chat.command("export", {"kind": "json"}, channel=channel)
        debate = json.loads(next(iter(exported.files.values())))
        heading = re.compile(r"\*\*(?:Pro|Con) \d · [\w ]+\*\*\n")
        posted = [heading.sub("", m.text) for m in thread() if heading.match(m.text)]
        assert posted == [speech["text"] for speech in debate["speeches"]] and len(posted) == 28
        speakers = [speech["speaker"] for speech in debate["speeches"] if not speech["model"]]
        assert {name: speakers.count(name) for name in SEATS} == TURNS

        verdict = debate["verdict"]
        points = verdict["ballots"][0]["speakers"]
        assert verdict["winner"] in ("pro", "con") and len(points) == 4
        assert f"ann {points['pro-1']:g}" in ballot.text
        record = await chat.command("record", channel=channel, member="bob")
        assert f"{points['con-2']:g}/30" in record.text
