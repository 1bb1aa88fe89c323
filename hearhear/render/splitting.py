"""Splits long Markdown into messages that are each valid Markdown."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

_FENCE = re.compile(r"^[ \t]*(`{3,20}|~{3,20})([^`\n]*)$", re.MULTILINE)
_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (r"\n[ \t]*\n", r"\n", r"[.!?…][\"'”’)\]]* |[。！？]", r"[ \t]")
)


class _Block(NamedTuple):
    start: int
    end: int
    fence: str
    language: str


def split(text: str, limit: int, measure: Callable[[str], int] = len) -> list[str]:
    """Parts that end at a paragraph, a line or a sentence where they can.

    A code block that fits in one part is kept whole; a longer one is closed and opened again.
    """
    parts = []
    rest = text.strip()
    while len(rest) > limit or measure(rest) > limit:
        part, rest = _first_part(rest, limit, measure)
        parts.append(part)
    return [part for part in (*parts, rest) if part.strip()]


def _first_part(text: str, limit: int, measure: Callable[[str], int]) -> tuple[str, str]:
    blocks = _code_blocks(text[: 3 * limit])  # Nothing further on bears on this part.

    def around(cut: int) -> _Block | None:
        return next((block for block in blocks if block.start < cut < block.end), None)

    def head(cut: int) -> str:
        block = around(cut)
        if block is None:
            return text[:cut].rstrip()
        return text[:cut].removesuffix("\n") + f"\n{block.fence}"

    ends = range(1, min(len(text), limit) + 1)
    room = max(1, bisect_right(ends, limit, key=lambda cut: measure(head(cut))))
    block = around(room)
    if block and text[: block.start].strip() and measure(text[block.start : block.end]) <= limit:
        return head(block.start), text[block.start :]
    cut = _best_break(
        text, room, lambda cut: around(cut) in (None, block) and measure(head(cut)) <= limit
    )
    block = around(cut)
    if block is None:
        return head(cut), text[cut:].lstrip("\n")
    return head(cut), f"{block.fence}{block.language}\n{text[cut:]}"


def _best_break(text: str, room: int, allowed: Callable[[int], bool]) -> int:
    for pattern in _BREAKS:
        ends = [match.end() for match in pattern.finditer(text, room // 2, room)]
        cut = next(filter(allowed, reversed(ends)), None)
        if cut:
            return cut
    return room


def _code_blocks(text: str) -> list[_Block]:
    blocks = []
    opening: re.Match[str] | None = None
    for line in _FENCE.finditer(text):
        if opening is None:
            opening = line
        elif line[1].startswith(opening[1]) and not line[2].strip():
            blocks.append(_Block(opening.start(), line.end(), opening[1], opening[2][:20]))
            opening = None
    if opening:
        blocks.append(_Block(opening.start(), len(text) + 1, opening[1], opening[2][:20]))
    return blocks
