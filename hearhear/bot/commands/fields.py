"""Arguments that several commands take, and lists as people type them."""

import re
from typing import Annotated

from pydantic import Field, StringConstraints

from hearhear.bot.commands.command import Arguments
from hearhear.bot.commands.parameters import Trait
from hearhear.engine.errors import InputError
from hearhear.i18n import _

Id = Annotated[
    str | None,
    Trait.SUGGESTED,
    Field(max_length=40, description="The debate's id. Default: this thread's, or the latest."),
]
Short = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Suggested = Annotated[Short, Trait.SUGGESTED]
Listed = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]
Sentences = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]

_MENTION = re.compile(r"<@[!&]?(\w+)(?:\|([^>]*))?>")
# The comma of "$1,200" separates nothing.
_SEPARATOR = re.compile(r"[，、\n]|(?<!\d),|,(?!\d{3}(?!\d))")
_QUOTES = " \t\n\"“”'‘’"
THIS = "this"
"""Stands for a first argument that is left to an attached file or a replied-to message."""
_POINTS_AT_MATERIAL = re.compile(
    r"(?i)[*_~`]*+(?:this|that|it|the above)(?: (?:one|thread|message|post|file))?[*_~`]*+"
    r"(?:,? (?:please|pls|plz|for (?:me|us)|:[\w+-]+:)){0,3}\W*"
)


class DebateIdArguments(Arguments):
    id: Id = None


class NoArguments(Arguments):
    pass


def points_at_material(text: str) -> bool:
    return _POINTS_AT_MATERIAL.fullmatch(text.strip()) is not None


def items(text: str | None) -> list[str]:
    """Splits a list at its semicolons if it has any, else at its commas."""
    text = text or ""
    parts = text.split(";") if ";" in text else _SEPARATOR.split(text)
    return [item for part in parts if (item := part.strip(_QUOTES))]


def pairs(text: str | None, field: str, example: str) -> dict[str, str]:
    found = {}
    for item in items(text):
        seat, value = (part.strip(_QUOTES) for part in item.partition("=")[::2])
        if not (seat and value):
            raise InputError(
                _(
                    "Write `{option}` as seat=value, such as `{example}`.",
                    option=field,
                    example=example,
                ),
                field,
            )
        found[seat.lower()] = value
    return found


def mentions(text: str) -> dict[str, str]:
    """The name, where the platform gives it, by the id of each member or role mentioned."""
    return dict(_MENTION.findall(text))
