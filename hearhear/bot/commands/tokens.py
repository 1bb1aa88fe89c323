"""Splits a typed line into words and possible options, for the parser."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from hearhear.bot.commands.parameters import Parameter

_CLOSERS = {'"': '"”“', "“": '”"“', "”": '”"', "„": '“”"', "«": "»", "'": "'’", "‘": "’'"}
# A quotation cannot run past the next one's opening, so many that never close are quick to read.
_QUOTED = "|".join(rf"{a}(?:(?!\s{a}\S).)*?[{b}](?=[,;]?(?:\s|$))" for a, b in _CLOSERS.items())
_WORD = re.compile(
    rf"(?P<quoted>{_QUOTED})[,;]?|```.*?```\S*|`[^`]*`\S*|<@[^<>]*>\S*|\S+", re.DOTALL
)
_NAME = r"[^\W\d_](?:[^\W\d]|-)*"
# Phones turn two hyphens into a dash.
_DASHED = re.compile(rf"(?:--|[—–])(?P<name>{_NAME})(?:\s*[:=]\s*|\s+|$)")
_NAMED = re.compile(rf"(?P<name>{_NAME})(?P<joint>[ \t]*[:=：]\s*)(?![:=]|//)")
_YES_NO = {"yes", "no", "on", "off", "true", "false", "y", "n", "1", "0"}
_NUMBER = re.compile(r"[-+]?[\d.]+")
# First arguments that are optional, and yet may be any text.
FREE = {"search", "model"}
# Options whose value is a list of `seat=value`.
PAIRS = {"names", "seat_models"}


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    text: str
    quoted: bool = False


@dataclass(frozen=True)
class Option:
    """Something shaped like an option, which may yet turn out to be prose."""

    start: int
    end: int
    name: str
    parameter: Parameter | None
    value: Word | None
    dashed: bool
    spaced: bool
    """`name: value`, which is also how sentences are punctuated."""


def pieces_of(text: str, parameters: Mapping[str, Parameter]) -> Iterator[Word | Option]:
    position = 0
    while word := _word(text, position):
        piece = _option(text, word.start, parameters) or word
        position = piece.end
        yield piece


def _word(text: str, position: int) -> Word | None:
    match = _WORD.search(text, position)
    if match is None:
        return None
    quoted = match["quoted"]
    return Word(match.start(), match.end(), quoted[1:-1] if quoted else match[0], bool(quoted))


def _option(text: str, start: int, parameters: Mapping[str, Parameter]) -> Option | None:
    match = _DASHED.match(text, start) or _NAMED.match(text, start)
    if match is None:
        return None
    dashed, name = match.re is _DASHED, match["name"]
    key = name.lower().replace("-", "_")
    parameter = parameters.get(key) or parameters.get(f"{key}s")
    value = _word(text, match.end())
    negated = parameters.get(key.removeprefix("no_")) if dashed and not parameter else None
    if negated and negated.type is bool:
        return Option(start, match.end(), name, negated, Word(0, 0, "no", True), True, False)
    if dashed and parameter and parameter.type is bool and not fits(parameter, bare(value)):
        return Option(start, match.end(), name, parameter, Word(0, 0, "yes", True), True, False)
    spaced = not dashed and match["joint"].strip() != "=" and match["joint"][-1].isspace()
    if parameter is None and not _may_be_mistaken(match, value, parameters):
        return None
    detached = match[0][-1].isspace() and not (parameter and parameter.name in PAIRS)
    if value and detached and _begins_option(text, value.start, parameters):
        value = None
    return Option(
        start, value.end if value else match.end(), name, parameter, value, dashed, spaced
    )


def _begins_option(text: str, start: int, parameters: Mapping[str, Parameter]) -> bool:
    match = _DASHED.match(text, start) or _NAMED.match(text, start)
    return match is not None and match["name"].lower().replace("-", "_") in parameters


def _may_be_mistaken(
    match: re.Match[str], value: Word | None, parameters: Mapping[str, Parameter]
) -> bool:
    """Whether a name that is no option's was still meant as one: not `E=mc2` or `Resolved: …`."""
    name, first = match["name"].lower(), next(iter(parameters.values()), None)
    if not name.isascii():  # Chinese and Japanese put no space after a colon.
        return False
    resembles = bool(get_close_matches(name, parameters, cutoff=0.8))
    # A question may well end in `--force`, and a model is `provider:name`.
    if first is not None and first.name != "topic" and (first.required or first.name in FREE):
        return resembles
    if match.re is _DASHED:
        return resembles or match[0].startswith("--")
    tight = not any(character.isspace() for character in match["joint"])
    return value is not None and (resembles or (tight and len(name) > 2 and name != "mailto"))


def bare(word: Word | None) -> str:
    return word.text.rstrip(",;") if word else ""


def fits(parameter: Parameter, value: str) -> bool:
    if parameter.choices:
        return chosen(parameter, value) in parameter.choices
    if parameter.type is bool:
        return value.lower() in _YES_NO
    return bool(_NUMBER.fullmatch(value))


def chosen(parameter: Parameter, value: str) -> str:
    return next((choice for choice in parameter.choices if choice == value.lower()), value)
