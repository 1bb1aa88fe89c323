"""The interfaces through which the engine reaches models, search, votes and its log."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel

from hearhear.engine.state.log import Entry, Log, Phase
from hearhear.engine.values import Source, Usage
from hearhear.i18n import Message

Shape = TypeVar("Shape", bound=BaseModel)

Preview = Callable[[str], None]
"""Receives the whole text so far. It starts again from nothing when a reply is rewritten."""

LoadProgress = Callable[[str, int, int | None], None]
"""Receives what is being loaded, how much is done, and how much there is."""


@dataclass(frozen=True)
class Turn:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Request:
    """One call. What is shared and append-only comes first, so that caches hit."""

    system: str
    turns: tuple[Turn, ...]
    """Neighbours may share a role; a provider joins them or marks a cache point between them."""
    max_tokens: int
    temperature: float | None = None
    schema: Mapping[str, Any] | None = None
    begin: str = ""
    """The words with which a small model's reply must start. The reply includes them."""
    optional: bool = False
    """The debate can do without it, so an unusable reply is not asked for again."""
    shared_turns: int = -1
    """Later calls begin with `turns[:shared_turns]` too, so those are worth caching."""


@dataclass(frozen=True)
class Finish:
    """The last item of a whole reply. A stream that ends without one was broken off."""

    usage: Usage
    cut: bool = False
    """The reply ran into `max_tokens`."""


@dataclass(frozen=True)
class ModelInfo:
    spec: str
    """`provider:name`, in full."""
    context_tokens: int
    demonstration: bool = False
    """Too small to be trusted: it gets shorter speeches and a compact ballot."""
    notice: str = ""
    """One line to show before a debate on this model."""
    thinks: bool = False
    """It reasons before it answers and cannot be told not to, so its replies need more room."""
    mid_sized: bool = False
    """It can follow the full prompts, but drifts to the other side in a long reply."""

    @property
    def shown_notice(self) -> str:
        """A model is prepared once, for readers of every language."""
        return self.notice.translated() if isinstance(self.notice, Message) else self.notice


class Provider(Protocol):
    """One model. It makes one attempt, and raises only `ModelError`s."""

    async def prepare(self) -> ModelInfo:
        """Load the model, or check its key and address, at no cost in tokens."""

    def stream(self, request: Request) -> AsyncIterator[str | Finish]: ...

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Completion:
    text: str
    model: str
    usage: Usage
    cut: bool = False


@dataclass(frozen=True)
class ParsedReply(Generic[Shape]):
    value: Shape
    model: str
    """The one that answered, which may be the fallback."""
    usage: Usage
    demonstration: bool = False
    """Of that model."""


class Caller(Protocol):
    """Calls models, with retries, concurrency limits and metering."""

    async def prepare(self, spec: str | None) -> ModelInfo:
        """Resolve `spec` (None is the default model) and make sure that it can be called."""

    async def write(
        self, spec: str, request: Request, preview: Preview | None = None
    ) -> Completion:
        """Prose, never empty."""

    async def fill(self, spec: str, request: Request, shape: type[Shape]) -> ParsedReply[Shape]:
        """A validated `shape`, whose JSON Schema is sent with the request."""

    def billed(self, charge: Callable[[Usage], None]) -> "Caller":
        """The same caller, telling `charge` the cost of every attempt, however it ends."""


class Meter(Protocol):
    """Holds spending to a budget. Every attempt is reserved first, and settled however it ends."""

    async def reserve(self, tokens: int) -> None:
        """Raises `OverBudget`."""

    async def settle(self, reserved: int, model: str, usage: Usage) -> None: ...


@dataclass(frozen=True)
class Address:
    """Where one provider's calls go. Neither field holds a password."""

    configured: str
    """The server that the settings name, or the provider's own."""
    switched: str
    """The base URL that a switch has put in its place, if any."""


class Models(Protocol):
    def resolve(self, spec: str | None) -> str:
        """`provider:name` in full, loading nothing. None is the default. Raises `InputError`."""

    def configured(self) -> bool:
        """Whether the default model has what it needs. Makes no call."""

    async def switch(
        self,
        spec: str,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        reset: bool = False,
    ) -> ModelInfo:
        """Make `spec` the default, if it can be called. The key stays in memory.

        With no key or address, it keeps the connection in use. `reset` goes back to the settings'.
        """

    async def probe(
        self,
        spec: str | None,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        reset: bool = False,
    ) -> ModelInfo:
        """Make one tiny real call, and change nothing."""

    def redact(self, text: str) -> str:
        """`text` without any key or token that this process knows."""

    def addresses(self) -> dict[str, Address]:
        """By provider."""

    def caller(
        self, tenant: str = "", meter: Meter | None = None, as_of: float | None = None
    ) -> Caller:
        """Tenants share each provider's concurrent calls fairly.

        With `as_of`, a time, calls stay at the addresses of that time, whatever was switched since.
        """


class Search(Protocol):
    async def search(self, query: str, limit: int) -> Sequence[Source]:
        """Raises `SearchError`."""


class Audience(Protocol):
    async def count(self, phase: Phase) -> Mapping[str, int] | None:
        """Votes by side, or None if they could not all be counted."""

    async def backing(self) -> Mapping[int, int]:
        """How many members back each question from the floor, by its entry's number."""

    async def could_speak(self, since: datetime) -> bool:
        """Whether members have been able to see the debate and answer it since then."""


class Journal(Protocol):
    """Reads and appends to the log of one running debate."""

    @property
    def log(self) -> Log: ...

    async def append(self, entry: Entry) -> None:
        """Number and store the entry, unless its (step, attempt) is already there."""

    def preview(self, step: str, text: Callable[[], str]) -> None:
        """`text` gives the speech so far. It is called only if someone is reading."""

    async def changed(self) -> None:
        """Return once someone else has added to `log`. Safe to cancel."""


@dataclass(frozen=True)
class Tools:
    models: Caller
    search: Search | None = None
    audience: Audience | None = None
    profiles: Path | None = None
    """The folder in which countries' profiles are cached."""
    debate_id: str = ""
    """Seeds the coin toss."""
