"""Small frozen values that the rest of the engine is built from."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    # Validators are built on first use, which keeps start-up short.
    model_config = ConfigDict(frozen=True, defer_build=True)


class Usage(Frozen):
    """What calls cost. `cached_tokens` is the part of `input_tokens` read from a cache."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = Field(default=0, exclude_if=lambda tokens: not tokens)
    """The part of `input_tokens` written to a cache, which costs more. Left out of JSON if 0."""

    def __add__(self, other: Self) -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Persona(Frozen):
    """A name, a face (one emoji) and a manner of speaking."""

    name: str
    avatar: str = "🗣️"
    voice: str = ""


class Source(Frozen):
    title: str
    url: str
    snippet: str = ""


def estimate_tokens(text: str) -> int:
    """A cautious count with no tokenizer. Bytes, because other scripts cost more a character."""
    return len(text.encode(errors="replace")) * 2 // 7 + 1
