"""The gateway: sessions for each shard, which can be resumed and then replay what was missed."""

import asyncio
import contextlib
import json
import secrets
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
PRIVILEGED = 1 << 1 | 1 << 8 | 1 << 15


@dataclass
class Session:
    id: str
    shard: list[int]
    intents: int
    outbox: asyncio.Queue | None
    events: list = field(default_factory=list)

    def serves(self, guild):
        return (int(guild or 0) >> 22) % self.shard[1] == self.shard[0]

    def send(self, name, data):
        frame = {"op": DISPATCH, "t": name, "s": len(self.events) + 1, "d": data}
        self.events.append(json.dumps(frame))
        if self.outbox:
            self.outbox.put_nowait(self.events[-1])


class Gateway:
    def __init__(self, world):
        self.world = world
        self.sessions = {}
        self.sockets = set()
        self.logins = 0
        self.repeats = 1

    @property
    def live(self):
        return [session for session in self.sessions.values() if session.outbox]

    def dispatch(self, name, data, guild, intent=None):
        for session in self.sessions.values():
            if session.serves(guild) and (intent is None or session.intents >> intent & 1):
                for _ in range(self.repeats):
                    session.send(name, data)

    async def drop(self, code=4000):
        for session in self.sessions.values():
            session.outbox = None
        await asyncio.gather(*(socket.close(code=code) for socket in list(self.sockets)))

    async def handle(self, request):
        socket, outbox = web.WebSocketResponse(timeout=1), asyncio.Queue()
        await socket.prepare(request)
        self.sockets.add(socket)
        writer = asyncio.create_task(self._write(socket, outbox))
        outbox.put_nowait(json.dumps({"op": HELLO, "d": {"heartbeat_interval": 41250}}))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and (code := self._receive(frame.json(), outbox)):
                    await socket.close(code=code)
        finally:
            writer.cancel()
            self.sockets.discard(socket)
            for session in self.sessions.values():
                if session.outbox is outbox:
                    session.outbox = None
        return socket

    async def _write(self, socket, outbox):
        with contextlib.suppress(ConnectionError):
            while True:
                await socket.send_str(await outbox.get())

    def _receive(self, frame, outbox):
        """Returns the code to close with, if the frame is refused."""
        op, data = frame["op"], frame["d"]
        if op == HEARTBEAT:
            outbox.put_nowait(json.dumps({"op": ACK}))
        elif op in (IDENTIFY, RESUME) and data["token"] != self.world.token:
            return 4004
        elif op == IDENTIFY:
            return self._identify(data, outbox)
        elif op == RESUME and (session := self.sessions.get(data["session_id"])):
            session.outbox = outbox
            for event in session.events[data["seq"] or 0 :]:
                outbox.put_nowait(event)
            session.send("RESUMED", {})
        elif op == RESUME:
            outbox.put_nowait(json.dumps({"op": INVALID_SESSION, "d": False}))
        return None

    def _identify(self, data, outbox):
        world, shard = self.world, data.get("shard", [0, 1])
        if data["intents"] & PRIVILEGED:
            return 4014
        if not 0 <= shard[0] < shard[1]:
            return 4010
        self.logins += 1
        self.sessions = {
            id: old for id, old in self.sessions.items() if old.outbox or old.shard != shard
        }
        session = Session(secrets.token_hex(8), shard, data["intents"], outbox)
        self.sessions[session.id] = session
        guilds = [id for id in world.guilds.values() if session.serves(id)]
        ready = {
            "user": world.bot,
            "guilds": [{"id": id, "unavailable": True} for id in guilds],
            "session_id": session.id,
            "shard": shard,
            "application": {"id": world.application, "flags": world.flags},
            "resume_gateway_url": self.url,
        }
        session.send("READY", ready)
        for id in guilds:
            session.send("GUILD_CREATE", world.guild_json(id))
        return None

    @property
    def url(self):
        return self.world.url.replace("http", "ws") + "/gateway"
