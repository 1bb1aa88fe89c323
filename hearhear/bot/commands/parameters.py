"""Describes a command's arguments for the adapters, from their type annotations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

_FORM_CHARACTERS = 9_000
"""Room for a speech of 1,200 words."""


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

    def fields(self, size: int, filled: Mapping[str, str]) -> dict[str, str]:
        """A form's fields for it, each with its first value. A speech takes several fields."""
        if Trait.LONG not in self.traits:
            return {self.name: filled.get(self.name, "")}
        pieces = _pieces(joined_fields(filled).get(self.name, ""), size)
        least = -(-min(self.max_length or 1, _FORM_CHARACTERS) // size)
        pieces += [""] * (least - len(pieces))
        return {f"{self.name}+{n}" if n else self.name: text for n, text in enumerate(pieces)}


def _pieces(text: str, size: int) -> list[str]:
    """Fields are joined as paragraphs, so a text is cut at the end of one where it can be."""
    pieces = []
    while len(text) > size:
        breaks = (text.rfind(mark, size * 3 // 4, size) for mark in ("\n", ". ", "。", " "))
        cut = next((at + 1 for at in breaks if at > 0), size)
        pieces.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return [*pieces, text]


def joined_fields(values: Mapping[str, str]) -> dict[str, str]:
    """A submitted form as arguments. Undoes `Parameter.fields`."""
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
