"""Takes a model's reasoning out of its reply, also while the reply is still arriving."""

import re

_NAMES = ("think", "thinking", "thought", "reasoning")
_TAG = re.compile(rf"<(/?)({'|'.join(_NAMES)})\s*>", re.IGNORECASE)
_UNFINISHED_TAG = re.compile(r"</?([a-z]*)\s*\Z", re.IGNORECASE)


def without_reasoning(text: str, *, in_json: bool = False) -> str:
    """What is left for the reader.

    Reasoning that never ends takes the rest with it, and a closing tag alone takes all before it.
    A tag inside code is text, and so is one inside a JSON string where JSON is expected.
    """
    kept, position = "", 0
    while tag := _TAG.search(text, position):
        kept += text[position : tag.start()]
        position = tag.end()
        if _in_code(kept, text[position:]) or (in_json and _in_string(kept)):
            kept += tag[0]
        elif tag[1]:
            kept = ""
        else:
            position = _end_of(tag)
    return (kept + text[position:]).strip()


def _end_of(opening: re.Match[str]) -> int:
    depth = 0
    for tag in _TAG.finditer(opening.string, opening.start()):
        if tag[2].lower() == opening[2].lower():
            depth += -1 if tag[1] else 1
            if not depth:
                return tag.end()
    return len(opening.string)


def opens_unmarked(text: str) -> bool:
    """Whether the reply began with reasoning whose opening tag was part of the prompt."""
    tag = _TAG.search(text)
    if not tag or not tag[1]:
        return False
    before = text[: tag.start()]
    return not _in_code(before, text[tag.end() :]) and not _in_string(before)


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


def _in_string(before: str) -> bool:
    """Whether a reply that began as JSON is now inside one of its strings."""
    began = re.match(r"\s*(```\w*\s*)?[\[{]", before)
    return bool(began) and re.sub(r"\\.", "", before).count('"') % 2 == 1
