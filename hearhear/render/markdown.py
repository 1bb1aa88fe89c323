"""Escapes and shortens text for use in Markdown."""

import re
import sys
from collections.abc import Callable

Link = Callable[[int], str | None]
"""The address of a speech, by its entry's number."""

# An underscore inside a word, as in a link or a name, is no emphasis.
_INLINE = re.compile(r"[\\`*~|\[\]<]|(?<![^\W_])_|_(?![^\W_])")
_LINE_START = re.compile(r"^([^\S\n]*+)([#>+-])", re.MULTILINE)


def literal(text: str) -> str:
    return _LINE_START.sub(r"\1\\\2", _INLINE.sub(r"\\\g<0>", text))


def error_text(sentence: str) -> str:
    """Like `literal`, but keeps the backticks that mark commands in our error messages."""
    return literal(sentence).replace("\\`", "`")


def one_line(text: str, limit: int = sys.maxsize) -> str:
    """`text` on one line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def linked(label: str, address: str | None, title: str = "") -> str:
    if not address:
        return literal(label)
    safe = re.sub(
        r"[\s()<>\\]", lambda match: "".join(f"%{b:02X}" for b in match[0].encode()), address
    )
    if title:
        safe += ' "' + re.sub(r'["&\\]', r"\\\g<0>", title) + '"'
    return f"[{literal(label)}]({safe})"
