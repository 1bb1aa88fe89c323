"""Reads a TOML file that a person wrote, and reports a mistake with its place and its remedy."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hearhear.engine.errors import InputError
from hearhear.engine.text.decoding import read_text
from hearhear.i18n import ENGLISH, _, in_language

MAX_BYTES = 1_000_000

KeyPath = tuple[str | int, ...]
"""Keys and indexes from the top of the file: `("steps", 2, "seats")`."""
Shape = TypeVar("Shape", bound=BaseModel)

_REMEDIES = {
    "string_pattern_mismatch": "Use small letters, digits and hyphens, and begin with a letter.",
    "tuple_type": 'Write a list: ["a", "b"] for names, or double brackets for tables: [[steps]].',
    "string_type": "Put the value in straight double quotes.",
    "model_type": "Write a table of keys and values.",
    "bool_parsing": "Write true or false.",
    "too_short": "Add at least one.",
}


@dataclass(frozen=True)
class TomlFile:
    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> "TomlFile":
        if path.is_file() and path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES:,} bytes. Is it the right file?", "format")
        # Text pasted from a page brings no-break spaces and its fence; DOS ends a file with ^Z.
        text = read_text(path).replace("\xa0", " ").rstrip("\x1a")
        return cls(path, re.sub(r"(?s)\A\s*```\w*(\n.*)```\s*\Z", r"\1", text))

    def parse(self, shape: type[Shape]) -> Shape:
        try:
            return shape.model_validate(tomllib.loads(self.text))
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_mistake(str(error)) from error
        except RecursionError as error:
            raise InputError(f"{self.path} is nested too deeply. Flatten it.", "format") from error
        except ValidationError as error:
            # A misspelt key also shows as a missing one, and of a union's errors the deepest tells.
            worst = max(error.errors(), key=_telling)
            place = tuple(key for key in worst["loc"] if not _is_union_member(key))
            raise self.mistake(place, _explain(worst, shape)) from error

    def mistake(self, place: KeyPath, message: str) -> InputError:
        where = [str(self.path)]
        if line := self._line(place):
            where.append(f"line {line}")
        if len(place) > 1 and isinstance(place[1], int):
            where.append(f"[[{place[0]}]] number {place[1] + 1}")
            place = place[2:]
        if keys := ".".join(key for key in place if isinstance(key, str)):
            where.append(f"`{keys}`")
        return InputError(f"{', '.join(where)}: {message}", "format")

    def _line(self, place: KeyPath) -> int | None:
        lines = self.text.split("\n")
        headers = [
            n for n, line in enumerate(lines) if re.match(r"\s*\[\[?[\w. ]+\]\]?\s*(#|$)", line)
        ]
        start, found = 0, None
        if len(place) > 1 and isinstance(place[1], int):
            tables = [n for n in headers if re.match(rf"\s*\[\[\s*{place[0]}\s*\]\]", lines[n])]
            if place[1] < len(tables):
                found, place = tables[place[1]] + 1, place[2:]
                start = found
        end = next((n for n in headers if n >= start), len(lines))
        key = re.compile(rf"\s*{re.escape(str(place[0]))}\s*=") if place else None
        return next((n + 1 for n in range(start, end) if key and key.match(lines[n])), found)

    def _syntax_mistake(self, problem: str) -> InputError:
        at = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", problem)
        lines = self.text.split("\n")
        line = int(at[1]) if at and at[1] else len(lines)
        remedy = 'Write each line as key = "value", once in its table, and close every bracket.'
        if re.search(r"[=\[,]\s*[“”„‘’]", lines[line - 1]):
            remedy = 'Use straight quotes (") in place of curly ones.'
        elif re.search(r"= *(True|False|TRUE|FALSE)\b", lines[line - 1]):
            remedy = "Write true and false in small letters."
        problem = problem[: at.start()] if at else problem
        return InputError(f"{self.path}, line {line}: {problem}. {remedy}", "format")


def choose_from(wrong: str, names: Iterable[str]) -> str:
    """The remedy for a name that is not among `names`."""
    known = sorted(names)
    if close := difflib.get_close_matches(wrong.lower()[:100], known, n=1):
        return _('Did you mean "{name}"?', name=close[0])
    return _("Use one of: {names}.", names=", ".join(known)) if known else "Remove it."


def choose_in_english(wrong: str, names: Iterable[str]) -> str:
    """For a mistake in one of the operator's files."""
    with in_language(ENGLISH):
        return choose_from(wrong, names)


def _telling(error: ErrorDetails) -> tuple[bool, bool]:
    return error["type"] == "extra_forbidden", "constrained-str" not in str(error["loc"][-1])


def _is_union_member(key: str | int) -> bool:
    return isinstance(key, str) and ("constrained-str" in key or key.endswith("Table"))


def _explain(error: ErrorDetails, shape: type[BaseModel]) -> str:
    key = str(error["loc"][-1])
    if error["type"] == "missing":
        return f"This is missing. Add `{key}`."
    if error["type"] == "extra_forbidden":
        if key in shape.model_fields:
            return "This belongs at the top of the file, above the first [[table]]."
        for step in error["loc"][:-1]:
            if step in shape.model_fields:
                shape = _table_in(shape.model_fields[str(step)].annotation) or shape
        return f"There is no such key here. {choose_in_english(key, shape.model_fields)}"
    remedy = _REMEDIES.get(error["type"], f"{error['msg'].replace('Input', 'It', 1)}.")
    return f"{str(error['input'])[:60]!r} will not do. {remedy}"


def _table_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_table_in, get_args(annotation))), None)
