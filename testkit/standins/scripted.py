"""A model that runs in the test's own process and says what it is told to."""

import asyncio
import inspect
import json
from collections import deque

from hearhear.engine.errors import TooLong
from hearhear.engine.ports import Finish, ModelInfo
from hearhear.engine.values import Usage
from hearhear.providers.calls.pool import ModelPool
from hearhear.settings import Settings
from testkit.standins.replies import count_tokens, default_reply, is_framing, pieces

SPEC = "scripted:model"


def prompt_of(request):
    """All the text that the model is shown."""
    return "\n\n".join([request.system, *(turn.text for turn in request.turns)])


class ScriptedModel:
    """A Provider.

    `script(request)`, plain or async, gives each reply: text, a dict (sent as JSON), an exception
    (raised), a list of chunks (sent as they are: end it with a Finish), or None for the default.
    Replies put in `queue` go first. The call that frames a topic is kept apart from the rest: it is
    listed in `framings`, and `framing` is its reply.
    """

    def __init__(
        self,
        script=None,
        *,
        context_tokens=128_000,
        demonstration=False,
        notice="",
        seconds=0.0,
        characters=280,
    ):
        self.script = script
        self.info = ModelInfo(SPEC, context_tokens, demonstration, notice)
        self.seconds = seconds
        self.characters = characters
        self.requests, self.framings, self.framing = [], [], None
        self.closed = False
        self._queued = deque()

    def queue(self, *replies):
        self._queued.extend(replies)
        return self

    @property
    def calls(self):
        return len(self.framings) + len(self.requests)

    def clear(self):
        self.framings.clear()
        self.requests.clear()

    @property
    def prompts(self):
        return [prompt_of(request) for request in self.requests]

    async def prepare(self):
        return self.info

    async def stream(self, request):
        (self.framings if is_framing(request.schema) else self.requests).append(request)
        prompt = prompt_of(request)
        if count_tokens(prompt) + request.max_tokens > self.info.context_tokens:
            raise TooLong("The prompt does not fit the scripted model's context.")
        reply = await self._reply(request)
        await asyncio.sleep(self.seconds)
        if isinstance(reply, BaseException):
            raise reply
        if reply is None:
            reply = default_reply(prompt, request.schema, self.characters, request.max_tokens)
            if request.begin and request.schema is None:
                reply = f"{request.begin} {reply[0].lower()}{reply[1:]}"
        if isinstance(reply, dict):
            reply = json.dumps(reply)
        if isinstance(reply, str):
            tokens = {"input_tokens": count_tokens(prompt), "output_tokens": count_tokens(reply)}
            reply = [*pieces(reply, 80), Finish(Usage(calls=1, **tokens))]
        for item in reply:
            yield item

    async def _reply(self, request):
        if is_framing(request.schema):
            return self.framing
        if self._queued:
            return self._queued.popleft()
        reply = self.script(request) if self.script else None
        return await reply if inspect.isawaitable(reply) else reply

    async def close(self):
        self.closed = True


def scripted_pool(model=None, others=None, **settings):
    """A real pool whose default is `model` (a ScriptedModel or a script). `others` is by spec."""
    defaults = {"hearhear_model": SPEC, "hearhear_retry_seconds": 0.001}
    pool = ModelPool(Settings(**defaults | settings))
    for spec, each in {SPEC: model, **(others or {})}.items():
        pool.register(spec, each if hasattr(each, "stream") else ScriptedModel(each))
    return pool


def scripted_caller(model=None, others=None, *, meter=None, **settings):
    return scripted_pool(model, others, **settings).caller(meter=meter)
