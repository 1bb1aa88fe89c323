"""How Slack reaches the bot: over Socket Mode, or as signed HTTP requests."""

import asyncio
import contextlib
import hashlib
import hmac
import itertools
import json
import time
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from testkit.standins.slack.state import BOT_USER

SIGNING_SECRET = "standin-signing-secret"
FORM = "application/x-www-form-urlencoded"


def signed(body, content_type, *, secret=SIGNING_SECRET, at=None):
    """The headers of a request from Slack."""
    at = str(int(at or time.time()))
    digest = hmac.new(secret.encode(), f"v0:{at}:{body}".encode(), hashlib.sha256).hexdigest()
    stamp = {"X-Slack-Request-Timestamp": at, "X-Slack-Signature": f"v0={digest}"}
    return {"Content-Type": content_type, **stamp}


class Envelopes:
    def __init__(self, state, manifest):
        self.state = state
        self.subscribed = manifest["settings"]["event_subscriptions"]["bot_events"]
        self.request_url = None
        """Set this to deliver over HTTP."""
        self.sockets = []
        self.connections = 0
        self.copies = 1
        """How many times each event is delivered."""
        self._tickets, self._awaited, self._retries = set(), {}, set()
        self._turn = itertools.count()

    async def close(self):
        for retry in self._retries:
            retry.cancel()
        await asyncio.gather(*self._retries, return_exceptions=True)
        await self.drop()

    def ticket(self):
        self._tickets.add(ticket := self.state.new_id("ticket"))
        return ticket

    @property
    def unacknowledged(self):
        return len(self._awaited)

    def is_connected(self):
        return bool(self.request_url or self.sockets)

    async def serve_socket(self, request):
        if request.match_info["ticket"] not in self._tickets:
            raise web.HTTPUnauthorized
        self._tickets.remove(request.match_info["ticket"])
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        try:
            await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
            self.sockets.append(socket)
            self.connections += 1
            self.state.changed()
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    self._acknowledged(frame.json())
        finally:
            self.sockets = [other for other in self.sockets if other is not socket]
            for id, (owner, _) in list(self._awaited.items()):
                if owner is socket:
                    self._acknowledged({"envelope_id": id, "lost": True})
            self.state.changed()
        return socket

    def _acknowledged(self, frame):
        _, future = self._awaited.pop(frame["envelope_id"], (None, None))
        if future and not future.done():
            future.set_result(frame)
        self.state.changed()

    async def drop(self, politely=False):
        sockets, self.sockets = self.sockets, []
        for socket in sockets:
            with contextlib.suppress(ConnectionError):
                if politely:
                    await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})
                else:
                    await socket.close()

    async def send(self, kind, payload, attempt=0):
        """What the bot acknowledged it with. Raises ConnectionError if it went away first."""
        await self.state.until(self.is_connected)
        if self.request_url:
            return await self._post(kind, payload, attempt)
        # Slack spreads envelopes over an app's connections; it does not copy them.
        socket, id = self.sockets[next(self._turn) % len(self.sockets)], self.state.new_id("env")
        future = asyncio.get_running_loop().create_future()
        self._awaited[id] = (socket, future)
        envelope = {"envelope_id": id, "type": kind, "payload": payload}
        if kind == "events_api":
            envelope |= {"retry_attempt": attempt, "retry_reason": "timeout" if attempt else ""}
        await socket.send_json(envelope)
        frame = await asyncio.wait_for(future, 60)
        if frame.get("lost"):
            raise ConnectionResetError("The bot left before it acknowledged.")
        return frame.get("payload") or {}

    async def _post(self, kind, payload, attempt):
        fields = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
        body = json.dumps(payload) if kind == "events_api" else urlencode(fields)
        headers = signed(body, "application/json" if kind == "events_api" else FORM)
        headers |= {"X-Slack-Retry-Num": str(attempt)} if attempt else {}
        async with aiohttp.request("POST", self.request_url, data=body, headers=headers) as reply:
            reply.raise_for_status()
            return json.loads(await reply.text() or "{}")

    def event(self, team, event):
        return {
            "type": "event_callback",
            "team_id": team,
            "event_id": self.state.new_id("Ev"),
            "authorizations": [{"team_id": team, "user_id": BOT_USER, "is_bot": True}],
            "event": event | {"event_ts": self.state.new_ts()},
        }

    async def publish(self, team, event, *, retried=True):
        """An event that finds no bot comes again when one connects, or else is lost."""
        name = event["type"] + (".im" if event["type"] == "message" else "")
        assert name in self.subscribed or name in ("app_uninstalled", "tokens_revoked"), name
        payload = self.event(team, event)
        if self.is_connected():
            with contextlib.suppress(ConnectionError):
                for attempt in range(self.copies):
                    await self.send("events_api", payload, attempt)
                return
        if retried:
            self._retries.add(asyncio.create_task(self._retry(payload)))

    async def _retry(self, payload):
        for attempt in (1, 2, 3):
            with contextlib.suppress(ConnectionError):
                await self.send("events_api", payload, attempt)
                return
