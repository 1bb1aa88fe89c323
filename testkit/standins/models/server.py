"""The HTTP server of the model stand-in."""

import asyncio
import inspect
import json
import random
import time
from collections import deque
from functools import partial

from aiohttp import web

from testkit.standins.models import thinking
from testkit.standins.models.apis import Anthropic, Azure, Gemini, Ollama, OpenAI
from testkit.standins.models.exchange import PASSING, Fault, Rejection
from testkit.standins.replies import count_tokens, default_reply, is_framing, pieces

KEY = "sk-standin-0123456789abcdef"

_HTTP_FAULTS = ("rate_limit", "no_credit", "server_error", "overloaded", "bad_key", "bad_request")
_SPELT_OUT = "It must fit this JSON Schema:\n"


class ModelStandin:
    """Use it with `async with`. Every argument is an attribute, and can be changed as it runs.

    `script(seen)`, plain or async, gives each reply: text, a dict (sent as JSON), a list of
    chunks, a Fault, or None for the default. Replies put in `queue` go first. The call that frames
    a topic is kept apart from the rest: it is listed in `framings`, and `framing` is its reply.
    """

    def __init__(
        self,
        script=None,
        *,
        first_token=0.0,
        duration=0.0,
        pings=0.0,
        characters=280,
        chunk=40,
        opening="",
        failure_rate=0.0,
        seed=0,
        context_tokens=128_000,
        reasoning_tokens=0,
        rejects=(),
        models=None,
        listing=True,
        key=KEY,
        port=0,
        record=True,
    ):
        self.script = script
        self.first_token = first_token  # Seconds before the first chunk,
        self.duration = duration  # and from there to the last.
        self.pings = pings  # Seconds of nothing but keep-alives, once the reply has begun.
        self.characters = characters
        self.chunk = chunk  # Characters a chunk.
        self.opening = opening  # Begins every default reply in prose.
        self.failure_rate = failure_rate  # The share of calls that fail temporarily.
        self.context_tokens = context_tokens
        self.reasoning_tokens = reasoning_tokens  # Spent from the limit before any text.
        self.rejects = set(rejects)  # Parameters that are answered with a 400.
        self.models = models  # None serves every name but those that hold "missing".
        self.listing = listing  # False answers every look-up of models with a bare 404.
        self.key = key  # None takes any.
        self.port = port
        self.record = record
        self.requests = []  # A Seen for each call to a model,
        self.headers = []  # and the headers of every request, look-ups too.
        self.framings, self.framing = [], None
        self.calls = self.lookups = self.in_flight = self.most_in_flight = 0
        self.first_call_at = None
        self._random = random.Random(seed)
        self._queued = deque()

    def queue(self, *replies):
        self._queued.extend(replies)
        return self

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def env(self):
        """Settings that make `openai:standin`, served here, the default model."""
        return self.env_for("openai")

    def env_for(self, api):
        url, key = self.url, self.key or KEY
        return {"HEARHEAR_MODEL": f"{api}:standin"} | {
            "openai": {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": key},
            "azure": {"AZURE_OPENAI_ENDPOINT": url, "AZURE_OPENAI_API_KEY": key},
            "gemini": {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": key},
            "anthropic": {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": key},
            "ollama": {"OLLAMA_BASE_URL": url},
        }[api]

    def settings(self, api="openai", **more):
        from hearhear.settings import Settings

        return Settings(**{name.lower(): value for name, value in self.env_for(api).items()} | more)

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25)
        for method, path, api, handler in (
            ("POST", "/v1/chat/completions", OpenAI, self._call),
            ("GET", "/v1/models", OpenAI, self._look_up),
            ("POST", "/openai/deployments/{model}/chat/completions", Azure, self._call),
            ("POST", "/{v}/models/{model}:streamGenerateContent", Gemini, self._call),
            ("POST", "/v1/messages", Anthropic, self._call),
            ("GET", "/{v}/models/{model:.+}", None, self._look_up),
            ("POST", "/api/chat", Ollama, self._call),
            ("POST", "/api/show", Ollama, self._look_up),
        ):
            app.router.add_route(method, path, partial(self._serve, api, handler))
        app.router.add_get("/stats", self._stats)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=4096).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _stats(self, request):
        names = ("calls", "lookups", "in_flight", "most_in_flight", "first_call_at")
        stats = {name: getattr(self, name) for name in names}
        if "reset" in request.query:
            self.calls = self.lookups = self.most_in_flight = 0
            self.first_call_at = None
        return web.json_response(stats)

    async def _serve(self, api, handler, request):
        api = (api or _sender(request))()
        if self.record:
            self.headers.append({name.lower(): value for name, value in request.headers.items()})
        if handler == self._look_up and not self.listing:
            raise web.HTTPNotFound
        try:
            if self.key and api.key(request) not in (self.key, None):
                raise Rejection("bad_key", api.key(request))
            return await handler(api, request)
        except Rejection as rejection:
            status, body = api.error(rejection.kind, rejection.detail)
            wait = rejection.retry_after
            if wait is not None and api.name == "gemini":
                body["error"]["details"], wait = [{"retryDelay": f"{wait}s"}], None
            headers = {} if wait is None else {"Retry-After": str(wait)}
            return web.json_response(body, status=status, headers=headers)

    def _check_model(self, name):
        if "missing" in name if self.models is None else name not in self.models:
            raise Rejection("no_model", name)

    async def _look_up(self, api, request):
        self.lookups += 1
        size = self.context_tokens
        if request.path == "/v1/models":
            entries = [{"id": name, "max_model_len": size} for name in self.models or ["standin"]]
            return web.json_response({"object": "list", "data": entries})
        name = request.match_info.get("model") or (await request.json())["model"]
        self._check_model(name)
        answers = {
            "openai": {"id": name, "max_model_len": size},
            "gemini": {"name": f"models/{name}", "inputTokenLimit": size},
            "anthropic": {"id": name, "type": "model", "max_input_tokens": size},
            "ollama": {"model_info": {"llama.context_length": size}},
        }
        answers["anthropic"]["capabilities"] = thinking.capabilities(name)
        answers["ollama"]["details"] = {"family": thinking.family(name)}
        return web.json_response(answers[api.name])

    async def _call(self, api, request):
        seen = api.read(request, await request.json())
        if not seen.system and not seen.turns:
            self.lookups += 1
            self._check_model(seen.model)
            raise Rejection("bad_request", "Invalid 'messages': empty array.")
        self.calls += 1
        self.first_call_at = self.first_call_at or time.time()
        if self.record:
            seen.headers = {name.lower(): value for name, value in request.headers.items()}
            (self.framings if is_framing(seen.schema) else self.requests).append(seen)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            self._check(seen)
            seen.thought = self.reasoning_tokens + thinking.thinking_tokens(seen)
            reply = await self._reply(seen)
            if isinstance(reply, Fault) and reply.kind in _HTTP_FAULTS:
                detail = api.key(request) if reply.kind == "bad_key" else reply.text
                raise Rejection(reply.kind, detail, reply.retry_after)
            return await self._answer(api, request, seen, reply)
        finally:
            self.in_flight -= 1
            seen.ended = time.monotonic()

    def _check(self, seen):
        self._check_model(seen.model)
        given = {*seen.body, *seen.body.get("generationConfig", ()), *seen.body.get("options", ())}
        for name in sorted(self.rejects & given):
            raise Rejection("parameter", name)
        tokens = count_tokens(seen.prompt)
        if seen.api == "ollama":
            size = min(seen.body["options"].get("num_ctx", 4096), self.context_tokens)
            if tokens > size and seen.body.get("truncate") is False:
                raise Rejection("too_long")
            if tokens > size:  # As the real server does: with no word.
                seen.system, seen.turns = "", [("user", seen.prompt[-4 * size :])]
        elif tokens + (seen.max_tokens or 0) > self.context_tokens:
            raise Rejection("too_long", self.context_tokens)

    async def _reply(self, seen):
        if is_framing(seen.schema):
            return self.framing
        if self._queued:
            return self._queued.popleft()
        if self._random.random() < self.failure_rate:
            return Fault(self._random.choice(PASSING))
        if seen.max_tokens and seen.thought >= seen.max_tokens:
            return Fault("thinking")
        reply = self.script(seen) if self.script else None
        return await reply if inspect.isawaitable(reply) else reply

    def _chunks(self, seen, reply):
        if isinstance(reply, list):
            return reply
        if isinstance(reply, Fault):
            if reply.kind in ("empty", "thinking", "refusal", "blocked", "hang"):
                return []
            whole = "".join(self._chunks(seen, None))
            reply = whole[: len(whole) // 2] if reply.text is None else reply.text
        if reply is None:
            schema = seen.schema
            if schema is None and _SPELT_OUT in seen.prompt:
                schema = json.loads(seen.prompt.rpartition(_SPELT_OUT)[2])
            reply = default_reply(seen.prompt, schema, self.characters, seen.max_tokens)
            reply = reply if schema is not None else self.opening + reply
        return pieces(json.dumps(reply) if isinstance(reply, dict) else reply, self.chunk)

    async def _answer(self, api, request, seen, reply):
        fault = reply.kind if isinstance(reply, Fault) else None
        chunks = self._chunks(seen, reply)
        text = "".join(chunks)
        read, written = count_tokens(seen.prompt), count_tokens(text) + seen.thought
        await _until(seen.started + (3600 if fault == "hang" else self.first_token))
        if isinstance(api, OpenAI) and not seen.body.get("stream"):
            await _until(seen.started + self.first_token + self.duration)
            seen.reply = text
            return web.json_response(api.whole(seen, text, read, written))
        response = web.StreamResponse(headers={"Content-Type": api.content_type})
        try:
            await response.prepare(request)
            pinged_until = time.monotonic() + self.pings
            while time.monotonic() < pinged_until:
                await response.write(api.ping.encode())
                await asyncio.sleep(0.01)
            pending = api.begin(seen, read)
            if fault == "thinking" or seen.thought:
                pending += api.thought("Let me think this over.")
            for index, chunk in enumerate(chunks):
                pending += api.piece(chunk)
                if self.duration:
                    await response.write(pending.encode())
                    pending = ""
                    share = min(1, (index + 1) / max(1, len(chunks) - 1))
                    await _until(seen.started + self.first_token + self.duration * share)
            pending += _ending(api, seen, reply if fault else None, read, written)
            await response.write(pending.encode())
            if fault == "stall":
                await asyncio.sleep(3600)
            if fault == "drop":
                request.transport.close()
            elif fault is None:
                seen.reply = text
        except ConnectionError:
            pass  # The client has gone, as it may.
        return response


def _sender(request):
    """Three APIs look a model up at the same path."""
    if "anthropic-version" in request.headers:
        return Anthropic
    return Gemini if "x-goog-api-key" in request.headers else OpenAI


def _ending(api, seen, fault, read, written):
    kind = fault and fault.kind
    if kind in ("stall", "drop", "unfinished"):
        return ""
    if kind == "stream_error":
        return api.stream_error()
    if kind == "thinking":
        return api.end(seen, "cut", read, seen.max_tokens)
    if kind == "ended":
        return api.end(seen, fault.reason, read, written)
    return api.end(seen, kind if kind in ("cut", "refusal", "blocked") else "whole", read, written)


async def _until(deadline):
    if (seconds := deadline - time.monotonic()) > 0:
        await asyncio.sleep(seconds)
