"""For each limit, how to bring the real bot up against it."""

import asyncio
import math
import os
import tempfile
from collections.abc import Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from hearhear.bot.platform.scope import Invocation, Member, Place, Scope
from hearhear.engine.state import options
from hearhear.engine.values import Usage
from hearhear.providers.calls.client import LOWEST_CUT_OFF
from hearhear.settings import Settings
from hearhear.transcripts import documents, extraction, files, read_transcripts
from hearhear.wiring import open_bot
from testkit.documents import line_art
from testkit.platforms import PLATFORMS
from testkit.standins.scripted import SPEC, ScriptedModel


@dataclass(frozen=True)
class Trial:
    limit: int
    prepare: Callable
    """Given the chat and a size, it returns the action to time."""
    refuses: bool = True
    """Whether ten times the limit is refused, rather than done."""
    platform: str = "discord"
    most_seconds: float = math.inf
    most_megabytes: float = math.inf


TRIALS = {}


def trial(name, limit, **more):
    def register(prepare):
        TRIALS[name] = Trial(limit, prepare, **more)
        return prepare

    return register


class Chat:
    def __init__(self, standin, bot, model):
        self.standin, self.bot, self.model = standin, bot, model
        self.channel = standin.channel("general")

    async def hold(self, topic="Cats beat dogs", **arguments):
        """Returns the debate's record, once it is posted as far as it can go."""
        await self.standin.command(
            "debate", {"topic": topic, "rounds": 1, **arguments}, channel=self.channel
        )
        [(id,)] = await self.bot.store.database.read(
            "SELECT id FROM debates ORDER BY serial DESC LIMIT 1"
        )
        while (state := await self.bot.store.ownership.of(id)).wake_at == 0 or state.owner:
            await asyncio.sleep(0.01)
        return await self.bot.store.archive.get(id)

    def runs(self, name, record=None, /, **arguments):
        """The command as an action, past the platform's own limits on what can be typed."""
        scope = record.scope if record else Scope(self.standin.platform, "1", "2")
        asking = Invocation(Place(scope), Member(self.standin.member("ann"), "ann"))
        return lambda: self.bot.run(name, asking, arguments)


@asynccontextmanager
async def in_a_chat(platform):
    async with PLATFORMS[platform]() as standin:
        os.environ.update(standin.env)
        async with open_bot(Settings(hearhear_model=SPEC)) as bot:
            bot.models.register(SPEC, model := ScriptedModel(context_tokens=10**6))
            serving = asyncio.create_task(import_module(f"hearhear.adapters.{platform}").serve(bot))
            await standin.connected()
            yield Chat(standin, bot, model)
            serving.cancel()
            with suppress(asyncio.CancelledError):
                await serving


@trial("Characters of a topic", options.MAX_TOPIC)
async def topic(chat, size):
    return chat.runs("debate", topic="[" * size)


@trial("Characters of context", options.MAX_CONTEXT)
async def context(chat, size):
    return chat.runs("debate", topic="Cats", rounds=1, context="|a" * (size // 2))


@trial("Characters of a member's speech", options.MAX_SPEECH)
async def speech(chat, size):
    return chat.runs("speak", await chat.hold(play="pro"), text="[" * size)


@trial("Characters of a chat message", 4_000)
async def chat_message(chat, size):
    return chat.runs("chat", message="<" * size)


@trial("Characters of a note or a question", 2_000)
async def note(chat, size):
    return chat.runs("note", await chat.hold(), text="*" * size)


@trial("Characters of a model's reply, at least", LOWEST_CUT_OFF, refuses=False)
async def reply(chat, size):
    chat.model.script = lambda _: "Word. " * (size // 6)

    async def act():
        assert len((await chat.runs("chat", message="Hi")()).data["text"]) <= 2 * LOWEST_CUT_OFF

    return act


@trial(
    "A member's chats and questions a minute",
    Settings.model_fields["hearhear_asks_per_minute"].default,
)
async def rate(chat, size):
    async def act():
        for _ in range(size):
            await chat.runs("chat", message="Hi")()

    return act


@trial("A member's tokens a day", 250_000)
async def share(chat, size):
    spent = Usage(calls=1, input_tokens=min(size - 1_000, 900_000))
    await chat.bot.store.spending.record("discord:1", SPEC, spent, None, chat.standin.member("ann"))
    return chat.runs("chat", message="Hi")


@trial("Bytes of a document", documents.MAX_BYTES)
async def document_bytes(chat, size):
    data = b"Words." + b" " * (size - 6)
    return lambda: documents.read_document("notes.txt", data)


@trial("Pages of a PDF", extraction.MAX_PAGES)
async def pages(chat, size):
    data = line_art(1, pages=size)
    return lambda: documents.read_document("report.pdf", data)


@trial("Megabytes to read a document", documents.CAPS.megabytes)
async def document_memory(chat, size):
    data = line_art(size * 500)  # The reader takes about 1.5 kB for each line.
    return lambda: documents.read_document("art.pdf", data)


def _judging(text):
    path = Path(tempfile.mkdtemp(dir=os.environ["HEARHEAR_CACHE"])) / "debate.txt"
    path.write_text(text)
    return lambda: read_transcripts(path)


@trial("Characters of a transcript", files.MAX_CHARACTERS)
async def transcript_characters(chat, size):
    speech = f"Look{' ' * (size // 2 - 10)}here."
    return _judging(f"Pro: {speech}\nCon: {speech}")


@trial("Speeches of a transcript", files.MAX_SPEECHES)
async def transcript_speeches(chat, size):
    return _judging("Pro: Yes.\nCon: No.\n" * (size // 2))


def _ballot(chat, record):
    return chat.standin.messages(chat.channel, record.thread)[-1]


@trial("Voters, on Slack", 5_000, refuses=False, platform="slack")
async def voters(chat, size):
    record = await chat.hold()
    chat.standin.crowd(_ballot(chat, record), "👍", map(str, range(size)))

    async def act():
        assert (await chat.runs("verdict", record)()).data["votes"]["after"] == {"pro": size}

    return act


@trial("Reactions in a burst", 2_000, refuses=False, most_seconds=1, most_megabytes=50)
async def storm(chat, size):
    record = await chat.hold(context="Long. " * 33_000, words=1000)
    ballot = _ballot(chat, record)
    message, world = chat.standin.world.messages[ballot.id], chat.standin.world
    events = [
        {"user_id": id, "emoji": {"id": None, "name": "👍"}, "burst": False, "type": 0}
        for id in map(chat.standin.member, map(str, range(size)))
    ]

    async def act():
        for event in events:
            world.tell_reaction("ADD", message, event)
        while await chat.bot.store.database.read("SELECT COUNT(*) FROM votes") != [(size,)]:
            await asyncio.sleep(0.02)

    return act
