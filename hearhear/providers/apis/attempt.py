"""Links an attempt on a model to its HTTP responses, past the SDK that stands between them."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Attempt:
    on_bytes: Callable[[], None]
    """Called whenever bytes arrive. SDKs swallow pings, which show that a server is alive."""
    cleanup: AsyncExitStack
    """Closes the responses. Gemini's SDK leaves an abandoned one open, and it goes on billing."""


current_attempt: ContextVar[Attempt | None] = ContextVar("current_attempt", default=None)
