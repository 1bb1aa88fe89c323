"""Members who keep a chat server busy, and an audit of what they see at the end."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field

from hearhear.bot.store.posts import HEADLINE
from hearhear.bot.store.sql.database import StoreError

HEADING = re.compile(r"\*\*(?:Pro|Con) · \w+\*\*\n")
SPEECHES = 8
_PATIENCE_SECONDS = 15


class Members:
    """Each debate has a channel of its own. A member types again if a command is lost."""

    def __init__(self, chat, store, debates):
        self.chat, self.store = chat, store
        self.channels = [chat.channel(f"room-{number}") for number in range(debates)]
        self.retries = 0

    async def hold_debates(self, at_once):
        turns = asyncio.Semaphore(at_once)
        async with asyncio.TaskGroup() as tasks:
            for channel in self.channels:
                await turns.acquire()
                tasks.create_task(self._hold(channel)).add_done_callback(lambda _: turns.release())

    async def _hold(self, channel):
        while True:
            match await self._states(channel):
                case []:
                    await self.type("debate", channel, topic=f"Is {channel} the best room?")
                case states if ("failed", True) in states:
                    self.retries += 1
                    await self.type("retry", channel)
                case states if all(
                    state in ("completed", "stopped") and up for state, up in states
                ):
                    return
            await asyncio.sleep(0.5)

    async def type(self, command, channel, **arguments):
        with suppress(TimeoutError, ConnectionError, AssertionError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await self.chat.command(command, arguments, channel=channel)

    async def _states(self, channel):
        sql = "SELECT status, delivered >= length FROM debates WHERE scope LIKE ?"
        while True:
            with suppress(StoreError):
                rows = await self.store.database.read(sql, f"%:{channel}")
                return [(status, bool(posted)) for status, posted in rows]
            await asyncio.sleep(0.5)

    async def speeches_stored(self):
        with suppress(StoreError):
            sql = """SELECT COUNT(*) FROM entries WHERE body LIKE ?"""
            return (await self.store.database.read(sql, '%"kind":"speech"%'))[0][0]
        return 0

    async def reach(self, share):
        """Wait until that share of all the speeches is stored."""
        while await self.speeches_stored() < share * SPEECHES * len(self.channels):
            await asyncio.sleep(0.1)

    async def audit(self):
        audit = Audit()
        for (id,) in await self.store.database.read("SELECT id FROM debates"):
            record, posts = await self.store.archive.get(id), await self.store.posts.of(id)
            first = next((post.message for post in posts if post.key == HEADLINE), None)
            audit.add(record.debate(), self.chat, record.scope.channel, first)
        return audit


@dataclass
class Audit:
    debates: int = 0
    speeches: int = 0
    faults: list[str] = field(default_factory=list)

    def add(self, debate, chat, channel, first):
        thread = chat.messages(channel, first) if first else []
        posted = [HEADING.sub("", m.text) for m in thread if HEADING.match(m.text)]
        halts = sum(entry.kind in ("halt", "resumption") for entry in debate.log)
        stored = [speech.text for speech in debate.speeches]
        others = sum("held up" not in message.text for message in thread) - len(posted)
        topics = sum(f"`{debate.id}`" in m.text and not m.private for m in chat.messages(channel))
        checks = {
            "did not complete": debate.status == "completed",
            "has a speech stored twice or not at all": len(stored) == SPEECHES,
            "has a speech missing, doubled, cut or out of order in its thread": posted == stored,
            "has other than one ballot": others == 1 + halts,
            "has other than one message in the channel": topics == 1,
        }
        self.debates += 1
        self.speeches += len(posted)
        self.faults += [f"{debate.id} {fault}" for fault, passed in checks.items() if not passed]

    def __str__(self):
        totals = f"{self.debates} debates, {self.speeches} speeches, {len(self.faults)} faults"
        return "\n  ".join([totals, *self.faults])
