"""Strips control characters and Markdown marks from text that is to be printed."""

import re

# Control characters, which begin every escape sequence, and those that reverse what follows.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(
    r"(?P<code>^```.*?^```|`[^`\n]+`)"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?<![\w*])(?P<mark>\*\*|[*_])(?P<stressed>(?![\s*_])(?:\\.|[^\\\n])+?)(?<!\s)(?P=mark)(?!\w)",
    re.MULTILINE | re.DOTALL,
)


def printable(text: str) -> str:
    """`text` without escape sequences or other control characters."""
    return _CONTROLS.sub("", text)


def without_markup(markdown: str) -> str:
    """Markdown without its emphasis marks and backslashes, for a pipe. Lines stay as they are."""
    return _MARKUP.sub(
        lambda m: m["code"] or m["escaped"] or without_markup(m["stressed"]), markdown
    )
