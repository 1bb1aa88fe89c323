"""Text from members and models, made fit for a terminal."""

import re

# Control characters, which begin every escape sequence, and those that reverse what follows.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(
    r"(?P<code>^```.*?^```|`[^`\n]+`)"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?<![\w*])(?P<mark>\*\*|[*_])(?P<stressed>(?![\s*_])(?:\\.|[^\\\n])+?)(?<!\s)(?P=mark)(?!\w)",
    re.MULTILINE | re.DOTALL,
)


def inert(text: str) -> str:
    """`text` with nothing in it that a terminal would obey."""
    return _CONTROLS.sub("", text)


def unmarked(markdown: str) -> str:
    """Markdown without its stress marks and backslashes, for a pipe. Lines stay as they are."""
    return _MARKUP.sub(lambda m: m["code"] or m["escaped"] or unmarked(m["stressed"]), markdown)
