"""Retries a call to one model until its reply is complete and readable, or the tries run out."""

import asyncio
import logging
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from hearhear.engine.errors import RetryLater, TooLong, UnreadableReply
from hearhear.engine.ports import Meter, Preview, Request, Turn
from hearhear.engine.values import Usage, estimate_tokens
from hearhear.i18n import _, ngettext, sentences
from hearhear.providers.apis.faults import AboveRateLimit, RequestAdjusted, TimedOut
from hearhear.providers.apis.prompting import schema_in_words
from hearhear.providers.calls.client import THINKING_ROOM, ModelClient, ReceivedReply
from hearhear.providers.replies.reasoning import without_reasoning

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

MAX_FAILURES = 6
"""Temporary failures that end a call. A time-out counts twice: it is slow, and may be billed."""
MAX_BAD_REPLIES = 3
LONGEST_PAUSE = 120


@dataclass
class Call(Generic[Value]):
    """One request, with the cost of all its attempts so far."""

    request: Request
    read: Callable[[str, bool], Value]
    """Takes the reply and whether it was cut. Raises ValueError, saying what is wrong with it."""
    tenant: str
    meter: Meter | None
    charge: Callable[[Usage], None]
    first_pause: float
    redact: Callable[[str], str]
    preview: Preview | None = None
    usage: Usage = field(default_factory=Usage)
    cut: bool = False

    async def run(self, client: ModelClient) -> Value:
        request, extra, problem = self.request, 0, ""
        for remaining in reversed(range(MAX_BAD_REPLIES)):
            reply, asked = await self._whole_reply(client, request, extra)
            thought = self.cut and _mostly_thought(reply, request.max_tokens)
            if thought:
                extra = max(4 * (asked - request.max_tokens), THINKING_ROOM)
                client.thinking_room = max(client.thinking_room, min(extra, 4 * THINKING_ROOM))
                if remaining and _room(client, request) > asked:
                    continue
            try:
                return self.read(reply.text, self.cut)
            except ValueError as error:
                problem = "it spent all its room on reasoning" if thought else str(error)
            if request.optional:
                raise UnreadableReply(
                    _("{model} gave no usable reply ({detail}).", model=client.spec, detail=problem)
                )
            logger.warning("Unusable reply from %s: %s", client.spec, self.redact(problem))
            if self.cut:
                extra = max(extra, asked)
            else:
                request = _corrected(self.request, problem, _room(client, self.request))
        raise UnreadableReply(
            _(
                "{model} gave no usable reply in {tries} tries ({detail}): retry, or change "
                "the model.",
                model=client.spec,
                tries=MAX_BAD_REPLIES,
                detail=problem,
            )
        )

    async def _whole_reply(
        self, client: ModelClient, request: Request, extra: int
    ) -> tuple[ReceivedReply, int]:
        """A reply that reached its end, and the limit that it was given."""
        faults, with_extra = 0, True
        while True:
            spare = 0
            try:
                await client.prepare()
                extra = max(extra, client.thinking_room)
                if extra and with_extra:
                    spare = max(0, min(extra, _room(client, request) - request.max_tokens))
                sent = replace(request, max_tokens=request.max_tokens + spare)
                async with client.priming.turn_of(sent):
                    return await self._attempt(client, sent), sent.max_tokens
            except RequestAdjusted as adjusted:
                logger.info("%s Calls are adjusted from now on.", adjusted)
            except (TooLong, AboveRateLimit):
                if not spare:
                    raise
                with_extra = False
            except RetryLater as error:
                faults += 2 if isinstance(error, TimedOut) else 1
                await self._pause(error, faults)

    async def _pause(self, error: RetryLater, faults: int) -> None:
        if (error.seconds or 0) > LONGEST_PAUSE:
            minutes = round((error.seconds or 0) / 60)
            wait = ngettext(
                "It asks to wait {count} minute.", "It asks to wait {count} minutes.", minutes
            )
            raise RetryLater(sentences(error.args[0], wait), error.seconds)
        if faults >= MAX_FAILURES:
            raise error
        backoff = min(self.first_pause * 2 ** (faults - 1), LONGEST_PAUSE)
        # The jitter keeps calls that failed together from returning together.
        seconds = max(error.seconds or 0, backoff) + random.uniform(0, backoff / 4)
        logger.warning("%s Trying again in %.1f s.", self.redact(str(error)), seconds)
        await asyncio.sleep(seconds)

    async def _attempt(self, client: ModelClient, request: Request) -> ReceivedReply:
        reply, reserved = ReceivedReply(), None
        if self.preview is not None and self.usage.calls:
            self.preview("")
        await client.semaphore.acquire(self.tenant)
        try:
            if self.meter is not None:
                wanted = _prompt_tokens(request) + request.max_tokens
                await self.meter.reserve(wanted)
                reserved = wanted
            try:
                self.cut = (await client.attempt(request, reply, self.preview)).cut
            except (TimedOut, asyncio.CancelledError):
                reply.began = True  # The server may well have read the prompt, and bills it.
                raise
            return reply
        finally:
            client.semaphore.release(self.tenant)
            usage = _spent(request, reply)
            self.usage += usage
            self.charge(usage)
            if self.meter is not None and reserved is not None:
                await asyncio.shield(self.meter.settle(reserved, client.spec, usage))


def _prompt_tokens(request: Request) -> int:
    return estimate_tokens(request.system) + sum(estimate_tokens(t.text) for t in request.turns)


def _room(client: ModelClient, request: Request) -> int:
    """The most that a reply to `request` could take of the context."""
    return (client.info.context_tokens if client.info else 0) - _prompt_tokens(request)


def _spent(request: Request, reply: ReceivedReply) -> Usage:
    """The server's count, or an estimate where it gave none."""
    if reply.finish and reply.finish.usage.tokens:
        usage = reply.finish.usage
        return usage if usage.calls else usage.model_copy(update={"calls": 1})
    if not reply.began:
        return Usage()
    output = estimate_tokens(reply.text) if reply.text else 0
    return Usage(calls=1, input_tokens=_prompt_tokens(request), output_tokens=output)


def _mostly_thought(reply: ReceivedReply, wanted: int) -> bool:
    """Whether reasoning, and not the answer, is what took a cut reply to its limit."""
    shown = without_reasoning(reply.text)
    spent = (reply.finish.usage.output_tokens if reply.finish else 0) or wanted
    return not shown or estimate_tokens(shown) < min(spent * 0.6, wanted)


def _corrected(request: Request, problem: str, room: int) -> Request:
    """The request again, with what was wrong, if it asks for JSON and the context has room."""
    if request.schema is None:
        return request
    complaint = f"Your last reply could not be used: {problem}."
    for text in (f"{complaint} {schema_in_words(request.schema)}", complaint):
        if estimate_tokens(text) + request.max_tokens <= room:
            return replace(request, turns=(*request.turns, Turn("user", text)))
    return request
