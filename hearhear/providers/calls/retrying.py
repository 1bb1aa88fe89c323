"""One call to one model, tried until its reply is whole and readable, or hope is gone."""

import asyncio
import logging
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from hearhear.engine.errors import RetryLater, TooLong, Unreadable
from hearhear.engine.ports import Meter, Preview, Request, Turn
from hearhear.engine.values import Usage, estimate_tokens
from hearhear.providers.apis.faults import Adjusted, TimedOut
from hearhear.providers.apis.prompting import schema_in_words
from hearhear.providers.calls.client import THINKING_ROOM, ModelClient, ReceivedReply
from hearhear.providers.replies.reasoning import without_reasoning

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

PASSING_FAULTS = 6
"""A call ends at this many. A time-out counts twice, because it is slow and may be billed."""
BAD_REPLIES = 3
LONGEST_PAUSE = 120


@dataclass
class Call(Generic[Value]):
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
    """Of every attempt, as each may be billed."""
    cut: bool = False

    async def run(self, line: ModelClient) -> Value:
        request, extra, problem = self.request, line.thinking_room, ""
        for remaining in reversed(range(BAD_REPLIES)):
            heard, asked = await self._whole_reply(line, request, extra)
            thought = self.cut and _mostly_thought(heard, request.max_tokens)
            if thought:
                extra = max(extra * 4, THINKING_ROOM)
                line.thinking_room = max(line.thinking_room, min(extra, 4 * THINKING_ROOM))
                if remaining and _room(line, request) > asked:
                    continue
            try:
                return self.read(heard.text, self.cut)
            except ValueError as error:
                problem = "it spent all its room on reasoning" if thought else str(error)
            logger.warning("Unusable reply from %s: %s", line.spec, self.redact(problem))
            if self.cut:
                extra = max(extra, asked)
            else:
                request = _corrected(self.request, problem, _room(line, self.request))
        raise Unreadable(
            f"{line.spec} gave no usable reply in {BAD_REPLIES} tries ({problem}): "
            "retry, or change the model."
        )

    async def _whole_reply(
        self, line: ModelClient, request: Request, extra: int
    ) -> tuple[ReceivedReply, int]:
        """A reply that reached its end, and the limit that it was given."""
        faults = 0
        while True:
            spare = 0
            try:
                await line.prepare()
                if extra:
                    spare = max(0, min(extra, _room(line, request) - request.max_tokens))
                sent = replace(request, max_tokens=request.max_tokens + spare)
                return await self._attempt(line, sent), sent.max_tokens
            except Adjusted as adjusted:
                logger.info("%s Calls are adjusted from now on.", adjusted)
            except TooLong:
                if not spare:
                    raise
                extra = 0
            except RetryLater as error:
                faults += 2 if isinstance(error, TimedOut) else 1
                await self._pause(error, faults)

    async def _pause(self, error: RetryLater, faults: int) -> None:
        if (error.seconds or 0) > LONGEST_PAUSE:
            minutes = round((error.seconds or 0) / 60)
            raise RetryLater(f"{error} It asks to wait {minutes} minutes.", error.seconds)
        if faults >= PASSING_FAULTS:
            raise error
        backoff = min(self.first_pause * 2 ** (faults - 1), LONGEST_PAUSE)
        # The jitter keeps calls that failed together from returning together.
        seconds = max(error.seconds or 0, backoff) + random.uniform(0, backoff / 4)
        logger.warning("%s Trying again in %.1f s.", self.redact(str(error)), seconds)
        await asyncio.sleep(seconds)

    async def _attempt(self, line: ModelClient, request: Request) -> ReceivedReply:
        heard, reserved = ReceivedReply(), None
        if self.preview is not None and self.usage.calls:
            self.preview("")
        await line.gate.enter(self.tenant)
        try:
            if self.meter is not None:
                wanted = _prompt_tokens(request) + request.max_tokens
                await self.meter.reserve(wanted)
                reserved = wanted
            try:
                self.cut = (await line.attempt(request, heard, self.preview)).cut
            except (TimedOut, asyncio.CancelledError):
                heard.began = True  # The server may well have read the prompt, and bills it.
                raise
            return heard
        finally:
            line.gate.leave(self.tenant)
            usage = _spent(request, heard)
            self.usage += usage
            self.charge(usage)
            if self.meter is not None and reserved is not None:
                await asyncio.shield(self.meter.settle(reserved, line.spec, usage))


def _prompt_tokens(request: Request) -> int:
    return estimate_tokens(request.system) + sum(estimate_tokens(t.text) for t in request.turns)


def _room(line: ModelClient, request: Request) -> int:
    """The most that a reply to `request` could take of the context."""
    return (line.info.context_tokens if line.info else 0) - _prompt_tokens(request)


def _spent(request: Request, heard: ReceivedReply) -> Usage:
    """The server's count, or an estimate where it gave none."""
    if heard.finish and heard.finish.usage.tokens:
        usage = heard.finish.usage
        return usage if usage.calls else usage.model_copy(update={"calls": 1})
    if not heard.began:
        return Usage()
    output = estimate_tokens(heard.text) if heard.text else 0
    return Usage(calls=1, input_tokens=_prompt_tokens(request), output_tokens=output)


def _mostly_thought(heard: ReceivedReply, wanted: int) -> bool:
    """Whether reasoning, and not the answer, is what took a cut reply to its limit."""
    shown = without_reasoning(heard.text)
    spent = (heard.finish.usage.output_tokens if heard.finish else 0) or wanted
    return not shown or estimate_tokens(shown) < min(spent * 0.6, wanted)


def _corrected(request: Request, problem: str, room: int) -> Request:
    """The request again, with what went wrong, if it is for JSON and there is room to say."""
    if request.schema is None:
        return request
    complaint = f"Your last reply could not be used: {problem}."
    for text in (f"{complaint} {schema_in_words(request.schema)}", complaint):
        if estimate_tokens(text) + request.max_tokens <= room:
            return replace(request, turns=(*request.turns, Turn("user", text)))
    return request
