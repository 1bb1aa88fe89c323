"""A call as the stand-in sees it, and the ways in which it can go wrong, whatever the API."""

import time
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass
class Seen:
    api: str
    model: str
    system: str
    turns: list[tuple[str, str]]
    schema: dict | None
    max_tokens: int | None
    temperature: float | None
    body: dict
    headers: dict = field(default_factory=dict)
    thought: int = 0
    """Tokens of the limit that go on reasoning."""
    reply: str | None = None
    """Set once the whole reply has been sent."""
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None

    @property
    def prompt(self):
        return "\n\n".join([self.system, *(text for _, text in self.turns)])


@dataclass(frozen=True)
class Fault:
    kind: Literal[
        "rate_limit",  # 429, with `retry_after`
        "no_credit",
        "server_error",
        "overloaded",
        "bad_key",  # Echoes the key.
        "bad_request",  # 400, with `text` as its message.
        "hang",  # Never answers.
        "stall",  # Half the reply, then silence.
        "drop",  # Half the reply, then the connection is lost.
        "unfinished",  # Half the reply, then a clean end with no finish reason.
        "stream_error",  # Half the reply, then an error event.
        "ended",  # Half the reply, then `reason` as the finish reason.
        "empty",
        "thinking",  # The whole limit is spent on reasoning.
        "cut",  # `text`, or half the reply, ended by the limit.
        "refusal",
        "blocked",  # A safety filter stops the prompt.
    ]
    retry_after: Any = None
    text: str | None = None
    reason: str | None = None


PASSING = (
    "rate_limit",
    "server_error",
    "overloaded",
    "drop",
    "unfinished",
    "stream_error",
    "empty",
)


class Rejection(Exception):
    """An HTTP error. Each API words it in its own way, by `kind`."""

    def __init__(self, kind, detail="", retry_after=None):
        self.kind, self.detail, self.retry_after = kind, detail, retry_after
