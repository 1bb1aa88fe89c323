"""Makes single, timed attempts on one model, and remembers how that model behaves."""

import asyncio
import re
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, field, replace

from hearhear.engine.errors import HearhearError, ModelError, RetryLater
from hearhear.engine.ports import Finish, ModelInfo, Preview, Provider, Request
from hearhear.engine.values import Usage
from hearhear.i18n import _
from hearhear.providers.apis.attempt import Attempt, current_attempt
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.apis.faults import ContextOverflow, TimedOut
from hearhear.providers.calls.cache_priming import CachePriming
from hearhear.providers.calls.fairness import FairSemaphore
from hearhear.providers.replies.parsing import storable
from hearhear.providers.replies.reasoning import opens_unmarked, preview_of

THINKING_ROOM = 4096
CHARACTERS_A_TOKEN_ASKED = 16
"""A reply is cut off here: four times what the tokens asked for usually come to."""
LOWEST_CUT_OFF = 16_000

_KNOWN_TO_THINK = re.compile(
    r"^gemini:|^(openai|azure):(o\d|gpt-[5-9])|gpt-oss|claude-[a-z]+-[5-9]"
)
_KNOWN_TO_OPEN_UNMARKED = re.compile(r"deepseek-r1|qwq|thinking", re.IGNORECASE)


@dataclass(frozen=True)
class Timeouts:
    """Seconds for a whole call, for its first sign of life, and between later ones."""

    call: float
    first: float
    stall: float


@dataclass
class ReceivedReply:
    """What one attempt has received so far."""

    text: str = ""
    finish: Finish | None = None
    began: bool = False


@dataclass(eq=False)
class ModelClient:
    spec: str
    provider: Provider
    semaphore: FairSemaphore
    timeouts: Timeouts | None
    """None for the embedded model, which may be very slow but cannot be disconnected."""
    context_tokens: int | None = None
    """From `HEARHEAR_CONTEXT_TOKENS`. It overrides the model's own size."""
    endpoint: Endpoint | None = None
    """None for a model in this process."""
    thinking_room: int = 0
    """Tokens added to each request's limit, because the model reasons before it answers."""
    unmarked_reasoning: bool | None = None
    """Whether its replies open with reasoning that has only a closing tag. None until seen."""
    calls_under_way: int = 0
    priming: CachePriming = field(default_factory=CachePriming)
    info: ModelInfo | None = None
    _preparing: asyncio.Task[ModelInfo] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self.thinking_room = THINKING_ROOM if _KNOWN_TO_THINK.search(self.spec) else 0

    @property
    def _opens_unmarked(self) -> bool:
        if self.unmarked_reasoning is None:
            return _KNOWN_TO_OPEN_UNMARKED.search(self.spec) is not None
        return self.unmarked_reasoning

    async def prepare(self) -> ModelInfo:
        """Checks that the model can be called. Callers share one check, and a success is kept."""
        if self.info is not None:
            return self.info
        if self._preparing is None or self._preparing.done():
            self._preparing = asyncio.create_task(self._prepare())
            # Its callers may all have been cancelled by the time that it fails.
            self._preparing.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._preparing)

    async def _prepare(self) -> ModelInfo:
        seconds = min(self.timeouts.call, 30) if self.timeouts else None
        try:
            async with asyncio.timeout(seconds):
                try:
                    info = await self.provider.prepare()
                except RetryLater:  # One lost connection should not turn a debate down.
                    info = await self.provider.prepare()
        except TimeoutError:
            raise TimedOut(
                _("{model} does not answer: check that its server is up.", model=self.spec)
            ) from None
        except HearhearError:
            raise
        except Exception as error:
            raise self._unexpected(error) from error
        size = self.context_tokens or info.context_tokens
        if self.spec.startswith("local:") and info.spec.startswith("local:"):
            self.spec = info.spec  # Which embedded model suits the machine is known only now.
        if info.thinks:
            self.thinking_room = THINKING_ROOM
        self.info = replace(info, spec=self.spec, context_tokens=size)
        return self.info

    async def attempt(
        self, request: Request, reply: ReceivedReply, preview: Preview | None
    ) -> Finish:
        """Streams one attempt into `reply`, which keeps what came even if the attempt fails."""
        try:
            async with asyncio.timeout(None) as timeout:
                with closing(_Watchdog(timeout, self.timeouts)) as watchdog:
                    await self._receive(request, reply, preview, watchdog.feed)
        except TimeoutError:
            if reply.finish is None:
                raise TimedOut(_("{model} took too long to answer.", model=self.spec)) from None
        except ContextOverflow as error:
            if self.info and error.context_tokens:
                size = min(self.info.context_tokens, error.context_tokens)
                self.info = replace(self.info, context_tokens=size)
            raise
        if reply.finish is None:
            raise RetryLater(_("{server} broke off its reply.", server=self.spec))
        if opens_unmarked(reply.text):
            self.unmarked_reasoning = True
        elif reply.finish.cut and self._opens_unmarked and "</" not in reply.text:
            reply.text = f"<think>{reply.text}"  # It never got as far as the answer.
        elif reply.text and not reply.finish.cut and self.unmarked_reasoning is None:
            self.unmarked_reasoning = False
        return reply.finish

    async def _receive(
        self,
        request: Request,
        reply: ReceivedReply,
        preview: Preview | None,
        feed: Callable[[], None],
    ) -> None:
        buffer = _ReplyBuffer(preview, self._opens_unmarked)
        most = max(CHARACTERS_A_TOKEN_ASKED * request.max_tokens, LOWEST_CUT_OFF)
        cleanup = AsyncExitStack()
        token = current_attempt.set(Attempt(feed, cleanup))
        stream = self.provider.stream(request)
        try:
            async for item in stream:
                feed()
                reply.began = True
                if isinstance(item, Finish):
                    reply.finish = item
                elif item:
                    room = most - buffer.size
                    buffer.add(item[:room])
                    if len(item) > room:
                        reply.finish = Finish(Usage(), cut=True)
                        break
            buffer.show()
        except (HearhearError, TimeoutError):
            raise
        except Exception as error:
            raise self._unexpected(error) from error
        finally:
            reply.text = buffer.text
            current_attempt.reset(token)
            if close := getattr(stream, "aclose", None):
                cleanup.push_async_callback(close)
            await cleanup.aclose()

    def _unexpected(self, error: Exception) -> ModelError:
        if self.endpoint:  # A garbled reply can make an SDK raise anything.
            return RetryLater(
                _(
                    "{model} sent something unreadable ({detail}).",
                    detail=type(error).__name__,
                    model=self.spec,
                )
            )
        return ModelError(
            _(
                "{model} failed: {detail}",
                detail=f"{type(error).__name__}: {error}",
                model=self.spec,
            )
        )

    async def close(self) -> None:
        if self._preparing is not None and self._preparing.cancel():
            await asyncio.wait([self._preparing])
        await self.provider.close()


class _ReplyBuffer:
    """Collects a reply's chunks, and previews the text so far."""

    def __init__(self, preview: Preview | None, unmarked: bool) -> None:
        self._preview = preview
        self._unmarked = unmarked
        self._chunks: list[str] = []
        self._shown = ""
        self.size = self._size_shown = 0

    @property
    def text(self) -> str:
        self._chunks = ["".join(self._chunks)]
        return self._chunks[0]

    def add(self, chunk: str) -> None:
        self._chunks.append(chunk)
        self.size += len(chunk)
        # Each preview reads the whole text, so a long reply must grow by 1% before the next.
        if self.size >= 1.01 * self._size_shown:
            self.show()

    def show(self) -> None:
        if self._preview is not None and self.size > self._size_shown:
            self._size_shown = self.size
            text = preview_of(self.text, unmarked=self._unmarked)
            if text != self._shown:
                self._shown = text
                self._preview(storable(text))


class _Watchdog:
    """Expires a timeout on silence. A chunk costs one look at the clock, not a new timer."""

    def __init__(self, timeout: asyncio.Timeout, timeouts: Timeouts | None) -> None:
        self._loop = asyncio.get_running_loop()
        self._timeout = timeout
        self._timeouts = timeouts
        self._started = self._loop.time()
        self._fed: float | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._check()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def feed(self) -> None:
        self._fed = self._loop.time()

    def _check(self) -> None:
        if (timeouts := self._timeouts) is None:
            return
        quiet = self._fed + timeouts.stall if self._fed else self._started + timeouts.first
        now, grace = self._loop.time(), timeouts.stall / 10
        if self._timer and now - self._timer.when() > grace:
            quiet = max(quiet, now + grace)  # This process was held up: the reply may be waiting.
        due = min(quiet, self._started + timeouts.call)
        if now >= due:
            self._timeout.reschedule(now)
        else:
            self._timer = self._loop.call_at(min(due, now + timeouts.stall), self._check)
