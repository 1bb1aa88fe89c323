"""Describes a command's arguments for the adapters, from their type annotations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

_FORM_CHARACTERS = 8_000


class Trait(Enum):
    """Put one in an argument's `Annotated` type."""

    SUGGESTED = auto()
    """Values are suggested while the member types."""
    CHAT_ONLY = auto()
    LONG = auto()
    """A form gives it room for a full-length case."""
    MENTIONS = auto()
    """It names members, so its mentions are passed on as they are."""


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
    traits: frozenset[Trait] = frozenset()

    def field_names(self, field_characters: int) -> list[str]:
        """A form's fields for it. A speech is longer than one field, and so takes several."""
        wanted = min(self.max_length or 1, _FORM_CHARACTERS) if Trait.LONG in self.traits else 1
        return [self.name, *(f"{self.name}+{n}" for n in range(1, -(-wanted // field_characters)))]


def joined_fields(values: Mapping[str, str]) -> dict[str, str]:
    """A submitted form as arguments. Undoes `Parameter.field_names`."""
    arguments: dict[str, str] = {}
    for field, value in sorted(values.items()):
        name = field.partition("+")[0]
        arguments[name] = f"{arguments[name]}\n\n{value}" if name in arguments else value
    return arguments


def describe(name: str, field: FieldInfo) -> Parameter:
    """Reads the annotation itself: building a JSON Schema for it would slow every start."""
    kind: type = str
    choices: Sequence[str] = ()
    bounds: dict[str, Any] = {}
    traits: set[Trait] = set()
    hints: list[Any] = [field, *field.metadata]
    while hints:
        hint = hints.pop()
        if hint in (str, int, float, bool):
            kind = hint
        elif isinstance(hint, Trait):
            traits.add(hint)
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
    description, required = field.description or "", field.is_required()
    return Parameter(name, description, kind, required, choices, *limits, frozenset(traits))
