"""What stands before every route: the token, rate limits, and the faults that a test asks for."""

import json
import random
import re
import time
from dataclasses import dataclass

from aiohttp import web

from testkit.standins.discord.rules import Refusal, answer
from testkit.standins.specs import SpecCheck, discord_faults

API = "/api/v10"
BODY, FILES = web.RequestKey("body", object), web.RequestKey("files", dict)
FAULTS = ("429", "500", "hang up", "500 after", "hang up after")


@dataclass
class Call:
    method: str
    path: str
    body: dict | list
    at: float
    status: int | None = None


class Traffic:
    def __init__(self, world, pace):
        self.world, self.pace = world, pace
        self.calls = []
        self.planned = []
        self.rate, self.random = 0, random.Random(0)
        self.spec_check = SpecCheck(discord_faults)
        self._windows = {}

    @web.middleware
    async def middleware(self, request, handler):
        if not request.path.startswith(API):
            return await handler(request)
        try:
            request[BODY], request[FILES] = await _read(request)
        except ConnectionError:
            return web.Response(status=400)
        call = Call(request.method, request.path[len(API) :], request[BODY], time.monotonic())
        self.calls.append(call)
        fault = self._fault(call)
        response = None
        if fault in ("429", "global 429"):
            response = _too_many(self.pace, everywhere=fault != "429")
        elif fault is None or fault.endswith("after"):
            response = await self._serve(request, handler, call)
        if fault and fault.startswith("500"):
            response = web.Response(status=500, text="upstream connect error")
        elif fault and fault.startswith("hang up"):
            if request.transport:
                request.transport.abort()
            return web.Response()
        call.status = response.status
        if response.status < 500:
            answered = json.loads(response.body or "null")
            seen = (call.method, call.path, list(request.query), call.body, call.status, answered)
            self.spec_check.note(*seen)
        return response

    def _fault(self, call):
        for planned in self.planned:
            fault, matches = planned
            if matches(call):
                self.planned.remove(planned)
                return fault
        return self.random.choice(FAULTS) if self.random.random() < self.rate else None

    async def _serve(self, request, handler, call):
        by_token = call.path.startswith(("/webhooks/", "/interactions/"))
        if not by_token and request.headers.get("Authorization") != f"Bot {self.world.token}":
            return answer({"code": 0, "message": "401: Unauthorized"}, 401)
        headers = {}
        for bucket, most, seconds, shown in self._buckets(call):
            now = time.monotonic()
            ends, used = self._windows.get(bucket, (0, 0))
            if now >= ends:
                ends, used = now + seconds * self.pace, 0
            if used >= most:
                return _too_many(ends - now, bucket == "global")
            self._windows[bucket] = ends, used + 1
            if shown:
                headers = {
                    "X-RateLimit-Bucket": bucket[0],
                    "X-RateLimit-Limit": str(most),
                    "X-RateLimit-Remaining": str(most - used - 1),
                    "X-RateLimit-Reset-After": f"{ends - now + 0.001:.3f}",
                }
        try:
            body = await handler(request)
        except Refusal as refusal:
            return answer(refusal.body, refusal.status, headers)
        if body is None:
            return web.Response(status=204, headers=headers)
        return answer(body, 201 if call.path.endswith("/threads") else 200, headers)

    def _buckets(self, call):
        """(name, calls, seconds, shown in the headers)"""
        _, kind, id, *rest = [*call.path.split("/"), ""]
        if kind == "webhooks" and (webhook := self.world.webhooks.get(id)):
            yield ("webhook", id), 5, 2, True
            if call.method == "POST":
                yield ("webhook posts", webhook.channel.id), 30, 60, False
        elif kind not in ("webhooks", "interactions"):
            yield "global", 50, 1, False
            if call.method == "PUT" and "reactions" in rest:
                yield ("react", id), 1, 0.25, True
            elif call.method != "GET" and re.search(r"/messages(/\d+)?$", call.path):
                yield (call.method, id), 5, 5, True


def _too_many(seconds, everywhere=False):
    body = {
        "message": "You are being rate limited.",
        "retry_after": seconds,
        "global": everywhere,
        "code": 0,
    }
    headers = {"Retry-After": f"{seconds:.3f}"}
    return answer(body, 429, headers | ({"X-RateLimit-Global": "true"} if everywhere else {}))


async def _read(request):
    if request.content_type == "application/json":
        return await request.json(), {}
    if request.content_type != "multipart/form-data":
        return {}, {}
    body, files = {}, {}
    async for part in await request.multipart():
        content = bytes(await part.read())
        if part.name == "payload_json":
            body = json.loads(content)
        else:
            files[part.filename] = content
    return body, files
