"""A chat server with hearhear in it: the real bot and adapter between two stand-ins."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from importlib import import_module

from hearhear.bot.running.dispatch import own
from hearhear.wiring import open_bot
from testkit.standins.discord import DiscordStandin
from testkit.standins.models import ModelStandin
from testkit.standins.slack import SlackStandin
from testkit.waiting import until

PLATFORMS = {"discord": DiscordStandin, "slack": SlackStandin}
TOPIC = "Should cities ban cars downtown?"
SPEECH = re.compile(r"\*\*(Pro|Con) · (\w+)\*\*\n")


class Server:
    def __init__(self, platform, **settings):
        self.platform, self._settings = platform, settings
        self.script = None
        self.gate = asyncio.Event()
        """While it is clear, the model keeps every call waiting."""
        self.gate.set()

    async def __aenter__(self):
        self._stack, self._running = AsyncExitStack(), AsyncExitStack()
        self.model = await self._stack.enter_async_context(ModelStandin(self._reply))
        self.chat = await self._stack.enter_async_context(PLATFORMS[self.platform]())
        self.general = self.chat.channel("general")
        await self.start_bot()
        return self

    async def __aexit__(self, *_):
        await self.stop_bot()
        self.gate.set()
        await self._stack.aclose()

    async def _reply(self, seen):
        await self.gate.wait()
        reply = self.script and self.script(seen)
        return await reply if asyncio.iscoroutine(reply) else reply

    async def start_bot(self):
        platform = {name.lower(): value for name, value in self.chat.env.items()}
        settings = self.model.settings(**platform | self._settings)
        self.bot = await self._running.enter_async_context(open_bot(settings))
        adapter = import_module(f"hearhear.adapters.{self.platform}")
        for work in (adapter.serve(self.bot), self.bot.keep_running()):
            self._running.push_async_callback(_cancel, asyncio.create_task(work))
        await until(lambda: self.bot.services.platforms.get(self.platform))
        await self.chat.connected()

    async def stop_bot(self):
        await self._running.aclose()

    async def restart_bot(self, **settings):
        self._settings |= settings
        await self.stop_bot()
        await self.start_bot()

    def successor(self, thread):
        return successor(self.bot, self.platform, thread.debate)

    async def run(self, name, /, *, by="ann", channel=None, thread=None, **arguments):
        channel = channel or self.general
        return await self.chat.command(name, arguments, channel=channel, member=by, thread=thread)

    async def begin(self, topic=TOPIC, *, channel=None, **arguments):
        """Start a debate, and wait for its thread."""
        answer = await self.run("debate", topic=topic, channel=channel, **arguments)
        return await self.thread_of(answer, channel)

    async def thread_of(self, answer, channel=None):
        found = re.search(r"Starting.*`(\w{8})`", answer.text, re.DOTALL)
        assert found, answer.text
        thread = Thread(self, channel or self.general, found[1])
        await until(lambda: thread.headline and thread.is_open)
        return thread

    async def hold(self, topic=TOPIC, *, rounds=1, **arguments):
        """Start a debate, and wait until all of it is posted."""
        thread = await self.begin(topic, rounds=rounds, **arguments)
        await thread.at_rest()
        return thread


@dataclass
class Thread:
    server: Server
    channel: str
    debate: str

    @property
    def headline(self):
        messages = self.server.chat.messages(self.channel)
        ours = (m for m in messages if f"`{self.debate}`" in m.text and not m.private)
        return next((m for m in ours if not m.text.startswith("Starting")), None)

    @property
    def id(self):
        return self.headline.id

    @property
    def messages(self):
        return self.server.chat.messages(self.channel, self.id)

    @property
    def is_open(self):
        """Discord makes a thread a moment after its first message. Slack needs none made."""
        return self.server.platform == "slack" or self.id in self.server.chat.world.channels

    @property
    def speeches(self):
        return [message for message in self.messages if SPEECH.match(message.text)]

    @property
    def ballot(self):
        return self.saying("Who convinced you?")

    def saying(self, text):
        return next((message for message in self.messages[::-1] if text in message.text), None)

    async def stored(self):
        return (await self.server.bot.store.archive.get(self.debate)).debate()

    async def at_rest(self):
        """Wait until the debate has ended or waits for people, with its posts standing."""
        async with asyncio.timeout(90):
            while True:
                progress = await self.server.bot.store.ownership.of(self.debate)
                if progress.wake_at != 0 and progress.delivered == progress.length:
                    return
                await asyncio.sleep(0.02)

    async def holds_each_speech_once(self):
        posted = [SPEECH.sub("", message.text) for message in self.speeches]
        assert posted == [speech.text for speech in (await self.stored()).speeches]
        return len(posted)


@asynccontextmanager
async def successor(bot, platform, debate, models=None):
    """A second bot takes the debate over, as a worker does from one that has gone silent."""
    adapter = import_module(f"hearhear.adapters.{platform}")
    async with open_bot(bot.settings) as other, adapter.posting(other):
        for spec, model in (models or {}).items():
            other.models.register(spec, model)
        live = await other.services.open_debates.require(debate)
        progress = await other.store.ownership.of(debate)
        await own(other.services, live, "successor", progress.epoch)
        yield other


async def _cancel(task):
    task.cancel()
    (result,) = await asyncio.gather(task, return_exceptions=True)
    if isinstance(result, Exception):
        raise result


def vote_counts(message):
    """The members' vote as the bars of a card show it, such as "Pro 2, Con 1"."""
    return ", ".join(re.findall(r"(?m)^[🟦🟧🟩🟪⬜]{8} (.+)$", message.text))
