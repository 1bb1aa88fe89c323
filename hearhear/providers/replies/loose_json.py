"""Finds the JSON objects in a reply, however loosely they are written.

General repair libraries complete what was cut off and fill in what is missing, which would turn
half a ballot into a whole one. This parser tolerates bad punctuation and nothing else.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

_CLOSERS = {'"': '"', "'": "'", "“": '”“"', "”": "”", "„": "“”", "‘": "’"}
# Bounded, because it is tried after every brace and quotation mark.
_GAP = r"\s*+(?:(?://[^\n]{0,300}+|/\*.{0,300}?\*/)\s*+){0,5}+"
_KEY = r"""(?:["'“”„‘][^"'“”’\n]{1,80}["'“”’]|[^\W\d][\w-]{0,80})"""

_SPACE = re.compile(_GAP, re.DOTALL)
_START = re.compile(rf"""\{{{_GAP}(?:["'“”„‘}}]|\w+\s*:)""", re.DOTALL)
_BARE_KEY = re.compile(r"[\w-]+")
_BARE_VALUE = re.compile(r"(?:(?!\s/[/*])[^,\]}\n])*")
_AFTER_KEY = re.compile(r"\s*:")
_AFTER_MEMBER = re.compile(rf"{_GAP}(?:,?{_GAP}(?:\}}|\Z|```\s*\Z)|,?{_GAP}{_KEY}\s*:)", re.DOTALL)
_AFTER_ITEM = re.compile(rf"""{_GAP}(?:\]|\Z|,{_GAP}(?:[\]\[{{"'“„‘\d-]|\Z|null))""", re.DOTALL)
_PUNCTUATION = re.compile(r"[ \t]*+(?:[,:}\]\r\n]|\Z)")
_ESCAPE = re.compile(r"""\\(u[0-9a-fA-F]{4}|["'\\/bfnrt])""")
_WORDS = {"true": True, "false": False, "null": None, "none": None}
_DEEPEST = 40
_MOST_LOOSE_OBJECTS = 20
"""Each may be read to the end of the reply before it proves to be malformed."""


class _CutOff(ValueError):
    def __init__(self) -> None:
        super().__init__("it was cut off")


class _Malformed(ValueError):
    pass


def objects_in(text: str, *, cut: bool = False) -> Iterator[Any]:
    """Each outermost object. Raises ValueError at one that is unfinished or contradicts itself."""
    strict = json.JSONDecoder(strict=False, object_pairs_hook=_members)
    position = loose = 0
    while start := _START.search(text, position):
        try:
            value, position = strict.raw_decode(text, start.start())
        except (json.JSONDecodeError, RecursionError):
            if (loose := loose + 1) > _MOST_LOOSE_OBJECTS:
                raise ValueError("it held too many broken JSON objects") from None
            parser = _Parser(text, start.start(), cut)
            try:
                value, position = parser.object(0), parser.position
            except _Malformed:
                # Perhaps a sketch of the form, before the answer. What is inside it is no answer.
                position = _after_braces(text, start.start())
                continue
        yield value


def _after_braces(text: str, start: int) -> int:
    depth = 0
    for brace in re.compile("[{}]").finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return len(text)


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key, value) is not value and members[key] != value:
            raise ValueError("it gave one key two different values")
    return members


class _Parser:
    def __init__(self, text: str, position: int, cut: bool) -> None:
        self.text = text.rstrip().removesuffix("```").rstrip()
        self.position = position
        self.cut = cut

    def object(self, depth: int) -> dict[str, Any]:
        self.position += 1
        pairs: list[tuple[str, Any]] = []
        while (mark := self._peek()) != "}":
            if not mark:
                # Only the last brace may be missing, and only after a value that surely ended.
                if depth or self.cut or not pairs or self.text.endswith(","):
                    raise _CutOff
                break
            if mark == ",":
                self.position += 1
                continue
            key = self._string(_AFTER_KEY) if mark in _CLOSERS else self._match(_BARE_KEY)
            if self._peek() != ":":
                raise _Malformed() if self._peek() else _CutOff()
            self.position += 1
            pairs.append((key, self._value(depth + 1, _AFTER_MEMBER)))
        self.position += 1
        return _members(pairs)

    def _array(self, depth: int) -> list[Any]:
        self.position += 1
        items = []
        while (mark := self._peek()) != "]":
            if mark == ",":
                self.position += 1
            else:
                items.append(self._value(depth + 1, _AFTER_ITEM))
        self.position += 1
        return items

    def _value(self, depth: int, after: re.Pattern[str]) -> Any:
        mark = self._peek()
        if depth > _DEEPEST:
            raise ValueError("it was nested too deeply")
        if mark == "{":
            return self.object(depth)
        if mark == "[":
            return self._array(depth)
        if mark in _CLOSERS:
            return self._string(after)
        word = self._match(_BARE_VALUE).strip()
        if not self._peek():
            raise _CutOff  # "7" may be the start of "70".
        if not word.strip(".…") or re.search(r"""["”']\s*:""", word):
            raise _Malformed
        try:
            return json.loads(word)
        except ValueError:
            return _WORDS.get(word.lower(), word)

    def _string(self, after: re.Pattern[str]) -> str:
        """A quotation mark ends the string only where the JSON goes on after it."""
        text, start = self.text, self.position + 1
        closers, index = _CLOSERS[text[self.position]], start
        straight, in_quotation = closers == '"', False
        while index < len(text):
            mark = text[index]
            closes = mark in closers
            if mark == "\\":
                index += 1
            elif straight and mark in "„“”":
                # Models close a string with ” by mistake, but it may also end a quotation inside.
                unpaired = mark == "”" and not in_quotation
                closes = unpaired and bool(_PUNCTUATION.match(text, index + 1))
                in_quotation = mark != "”" and not in_quotation
            if closes and after.match(text, index + 1):
                self.position = index + 1
                return _ESCAPE.sub(_unescaped, text[start:index])
            index += 1
        raise _CutOff

    def _peek(self) -> str:
        self._match(_SPACE)
        return self.text[self.position : self.position + 1]

    def _match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.position)
        self.position = found.end() if found else self.position
        return found[0] if found else ""


def _unescaped(escape: re.Match[str]) -> str:
    return "'" if escape[1] == "'" else str(json.loads(f'"{escape[0]}"'))
