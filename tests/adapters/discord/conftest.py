import asyncio
from contextlib import AsyncExitStack

import pytest

from hearhear.adapters import discord as adapter
from hearhear.bot.platform.scope import Place, Scope
from hearhear.settings import Settings
from hearhear.wiring import open_bot
from testkit.standins.discord import DiscordStandin
from testkit.standins.replies import is_framing
from testkit.standins.scripted import SPEC, ScriptedModel


class Model(ScriptedModel):
    """While `going` is clear, every reply stops after its first words."""

    def __init__(self):
        super().__init__()
        self.going = asyncio.Event()
        self.going.set()

    async def stream(self, request):
        async for chunk in super().stream(request):
            yield chunk
            if not is_framing(request.schema):
                await self.going.wait()


class Process:
    """What `hearhear serve` runs, on a database that outlives it."""

    def __init__(self, discord, model):
        self.discord, self.model = discord, model
        self._stack = AsyncExitStack()

    async def start(self, *, wait=True, **settings):
        opened = open_bot(Settings(hearhear_model=SPEC, **settings))
        self.bot = await self._stack.enter_async_context(opened)
        self.bot.models.register(SPEC, self.model)
        self.serving = asyncio.create_task(adapter.serve(self.bot))
        self._stack.push_async_callback(_cancel, self.serving)
        self._stack.push_async_callback(_cancel, asyncio.create_task(self.bot.keep_running()))
        if wait:
            await self.discord.connected()
        return self

    async def stop(self):
        await self._stack.aclose()

    async def debate(self, topic="Ban cars?", *, channel="general", thread=None, **options):
        """Returns the id of the topic's message."""
        discord = self.discord
        before = {message.id for message in discord.messages(channel, thread)}
        arguments = {"topic": topic, "rounds": 1, **options}
        await discord.command("debate", arguments, channel=channel, thread=thread)

        def new():
            return [each.id for each in discord.messages(channel, thread) if each.id not in before]

        return (await discord.until(new, "the topic"))[0]

    async def ballot(self, thread, channel="general"):
        """Once it has both reactions to vote with."""

        def ballots():
            standing = self.discord.messages(channel, thread)
            return [
                each for each in standing if "Rematch" in each.buttons and len(each.reactions) > 1
            ]

        return (await self.discord.until(ballots, "the ballot"))[-1]

    async def stub(self, thread, channel="general"):
        def stubs():
            return [each for each in self.discord.messages(channel, thread) if "▍" in each.text]

        return (await self.discord.until(stubs, "a half-written speech"))[0]

    async def stored(self, channel="general", thread=None):
        where = self.discord.world.channels[self.discord.channel(channel)]
        return await self.bot.find(Place(Scope("discord", where.guild or "", where.id), thread))

    async def assert_whole(self, thread, channel="general"):
        """The debate has ended, and each speech stands once, in order, with no stub beside it."""
        await self.ballot(thread, channel)
        debate = await self.stored(channel, thread)
        speeches = [speech.text for speech in debate.speeches]
        texts = [message.text for message in self.discord.messages(channel, thread)]
        assert len(speeches) >= 4
        assert [
            speech for text in texts for speech in speeches if text.endswith(speech)
        ] == speeches
        assert not any("▍" in text for text in texts)


async def _cancel(task):
    task.cancel()
    await asyncio.wait([task])


@pytest.fixture
async def discord(monkeypatch):
    async with DiscordStandin() as standin:
        for name, value in standin.env.items():
            monkeypatch.setenv(name, value)
        standin.channel("general")
        yield standin


@pytest.fixture
def model():
    return Model()


@pytest.fixture
async def new_process(discord, model):
    made = []

    def make():
        made.append(Process(discord, model))
        return made[-1]

    yield make
    for process in made:
        await process.stop()


@pytest.fixture
async def process(new_process):
    return await new_process().start()
