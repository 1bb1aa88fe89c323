"""Takes a model's reasoning out of its reply, also while the reply is still arriving."""

import re

_NAMES = ("think", "thinking", "thought", "reasoning")
_TAG = re.compile(rf"<(/?)({'|'.join(_NAMES)})\s*>", re.IGNORECASE)
_UNFINISHED_TAG = re.compile(r"</?([a-z]*)\s*\Z", re.IGNORECASE)


def without_reasoning(text: str) -> str:
    """What is left for the reader.

    Reasoning that never ends takes the rest with it, and a closing tag alone takes all before it.
    A tag inside code is text.
    """
    kept, position = "", 0
    while tag := _TAG.search(text, position):
        kept += text[position : tag.start()]
        position = tag.end()
        if _in_code(kept, text[position:]):
            kept += tag[0]
        elif tag[1]:
            kept = ""
        elif end := re.compile(rf"</{tag[2]}\s*>", re.IGNORECASE).search(text, position):
            position = end.end()
        else:
            return kept.strip()
    return (kept + text[position:]).strip()


def opens_unmarked(text: str) -> bool:
    """Whether the reply began with reasoning whose opening tag was part of the prompt."""
    tag = _TAG.search(text)
    return bool(tag and tag[1] and not _in_code(text[: tag.start()], text[tag.end() :]))


def preview_of(text: str, *, unmarked: bool = False) -> str:
    """What may be shown of an unfinished reply. `unmarked`: it may open with reasoning."""
    if "<" not in text:
        return "" if unmarked else text.lstrip()
    if unmarked and not _TAG.search(text):
        return ""
    start = _UNFINISHED_TAG.search(text)
    if start and any(name.startswith(start[1].lower()) for name in _NAMES):
        text = text[: start.start()]
    return without_reasoning(text)


def _in_code(before: str, after: str) -> bool:
    if len(re.findall(r"^ {0,3}```", before, re.MULTILINE)) % 2:
        return "```" in after
    return before.rpartition("\n")[2].count("`") % 2 == 1 and "`" in after.partition("\n")[0]
