"""A command is written once: a model of its arguments, and a handler that returns a reply.

Each adapter derives its own syntax from the table in `commands`. An argument is a `str`, `int`,
`float`, `bool` or a `Literal` of strings, perhaps optional. The first is the one that people type
without its name.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict

from hearhear.bot.platform.scope import Invocation
from hearhear.engine.errors import HearhearError, InputError
from hearhear.engine.values import Persona
from hearhear.render.messages import Button, File

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


class NotFound(InputError):
    """No such debate in this scope."""


class NotAllowed(HearhearError):
    """The member may not do this."""


class OverLimit(HearhearError):
    """A limit on debates has been reached."""


class Conflict(HearhearError):
    """The debate is not in a state that allows this."""


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


Args = TypeVar("Args", bound=Arguments)


@dataclass(frozen=True)
class Reply:
    text: str
    """Markdown of any length. Nothing in it may ping anyone."""
    buttons: tuple[Button, ...] = ()
    files: tuple[File, ...] = ()
    persona: Persona | None = None
    private: bool = False
    """Keeps even a public command's reply to the one who asked, as for an error."""
    data: Any = None
    """The same answer for programs, ready for JSON."""
    debate: str | None = None
    """The id of the debate that it concerns."""


@dataclass(frozen=True)
class Choice:
    label: str
    value: str


@dataclass(frozen=True)
class Parameter:
    """One argument, as an adapter needs to know it."""

    name: str
    description: str
    type: type
    required: bool
    choices: Sequence[str] = ()
    minimum: float | None = None
    maximum: float | None = None
    max_length: int | None = None


@dataclass(frozen=True)
class Command(Generic[Args]):
    name: str
    summary: str
    arguments: type[Args]
    handler: "Callable[[Bot, Invocation, Args], Awaitable[Reply]]"
    public: bool = False
    """Answers for all to see."""
    top_level: bool = False
    """Is `/name` in chat; the others are `/hearhear name`."""
    in_chat: bool = True
    in_terminal: bool = True

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(
            _parameter(name, info.description or "", info.is_required(), [info, *info.metadata])
            for name, info in self.arguments.model_fields.items()
        )


def _parameter(name: str, description: str, required: bool, hints: list[Any]) -> Parameter:
    """Reads the annotation itself: building a JSON Schema for it would slow every start."""
    kind: type = str
    choices: Sequence[str] = ()
    bounds: dict[str, Any] = {}
    while hints:
        hint = hints.pop()
        if hint in (str, int, float, bool):
            kind = hint
        elif get_origin(hint) is Literal:
            choices = get_args(hint)
        elif get_args(hint):
            hints += get_args(hint)
        else:
            hints += [
                *getattr(hint, "metadata", ()),
                *filter(None, [getattr(hint, "annotation", 0)]),
            ]
            for bound in ("ge", "le", "max_length"):
                if getattr(hint, bound, None) is not None:
                    bounds[bound] = getattr(hint, bound)
    limits = (bounds.get("ge"), bounds.get("le"), bounds.get("max_length"))
    return Parameter(name, description, kind, required, choices, *limits)
