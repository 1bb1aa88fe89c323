"""Takes a model's reasoning and wrapper tags out of its reply, also while it is arriving."""

import re

_ATTRIBUTES = r"(?:\s{1,9}[\w-]{1,40}=[^<>]{0,200}|\s{0,9})"
_NESTING = ("think", "thinking", "thought", "reasoning")
_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"
# Each kind of reasoning block: what opens it, and what closes it.
_BLOCKS = {
    **{
        name: (rf"(?i:<(?:seed:)?{name}{_ATTRIBUTES}>)", rf"(?i:</(?:seed:)?{name}\s{{0,9}}>)")
        for name in _NESTING
    },
    "mistral": (r"\[THINK\]", r"\[/THINK\]"),
    "cohere": (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    "gemma": (r"<\|channel>thought", r"<channel\|>"),
    "gpt_oss": (rf"{_CHANNEL}(?:analysis|commentary)", rf"{_CHANNEL}final.{{0,40}}?<\|message\|>"),
}
_TAGS = (f"(?P<{kind}>{start})|(?P<end_{kind}>{end})" for kind, (start, end) in _BLOCKS.items())
_TAG = re.compile(rf"(?=[<\[])(?:{'|'.join(_TAGS)})")

_WRAPPERS = "response|answer|final_answer|final|reply|output"
_WRAPPER_START = re.compile(
    rf"(?:(?:<({_WRAPPERS}){_ATTRIBUTES}>|<\|START_RESPONSE\|>)\s*)*+", re.I
)
_WRAPPER_END = re.compile(
    rf"(?:(?:</(?:{_WRAPPERS})>|<\|\w+\|>|<end_of_turn>|<turn\|>)\s*)+\Z", re.I
)
_UNFINISHED_TAG = re.compile(
    r"(?:<\|(?:start|channel)\|?>[\w <|>]{0,60}"
    r"|</?(?:[\w:|]+(?:\s+[\w-]*(?:=[^<>]*)?)?)?|\[/?[THINK]{0,5})\Z"
)
_TAIL = 250
"""How far from the end of a reply those last two are looked for."""

_FENCE = re.compile(r"^ {0,3}```", re.MULTILINE)
_CLOSING_BACKTICK = re.compile(r"[^`\n]{0,200}+`")
_JSON_START = re.compile(r"\s*+(?:```\w*+\s*+)?[\[{]")


def without_reasoning(text: str, *, in_json: bool = False) -> str:
    """What is left for the reader.

    Reasoning that never ends takes the rest with it, and a closing tag alone takes all before it.
    A tag inside code is text, and so is one inside a JSON string where JSON is expected.
    """
    kept, position, last_fence = _KeptText(), 0, text.rfind("```")
    while tag := _TAG.search(text, position):
        kept.add(text[position : tag.start()])
        position = tag.end()
        if kept.in_code(tag, last_fence) or (in_json and kept.in_string):
            kept.add(tag[0])
        elif _closes(tag):
            kept = _KeptText()
        else:
            position = _end_of(tag)
    return _unwrapped("".join([*kept.parts, text[position:]]).strip())


def opens_unmarked(text: str) -> bool:
    """Whether the reply began with reasoning whose opening tag was part of the prompt."""
    tag = _TAG.search(text)
    if not tag or not _closes(tag):
        return False
    before = _KeptText()
    before.add(text[: tag.start()])
    return not before.in_code(tag, text.rfind("```")) and not before.in_string


def preview_of(text: str, *, unmarked: bool = False) -> str:
    """What may be shown of an unfinished reply. `unmarked`: it may open with reasoning."""
    if "<" not in text and "[" not in text:
        return "" if unmarked else text.lstrip()
    if unmarked and not _TAG.search(text):
        return ""
    return _unwrapped(_without_ending(without_reasoning(text), _UNFINISHED_TAG))


class _KeptText:
    """The text so far, and whether it ends inside code or a JSON string. Each part is read once."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._is_json: bool | None = None
        self._fences = self._backticks_on_line = self._quotes = 0

    def add(self, part: str) -> None:
        if not part:
            return
        self.parts.append(part)
        if self._is_json is None and not part.isspace():
            self._is_json = bool(_JSON_START.match(part))
        if self._is_json:
            self._quotes += re.sub(r"\\.", "", part).count('"')
        self._fences += len(_FENCE.findall(part))
        _, new_line, last_line = part.rpartition("\n")
        self._backticks_on_line = last_line.count("`") + (
            0 if new_line else self._backticks_on_line
        )

    @property
    def in_string(self) -> bool:
        return self._quotes % 2 == 1

    def in_code(self, tag: re.Match[str], last_fence: int) -> bool:
        """Code counts only if it is closed somewhere after `tag`."""
        if self._fences % 2:
            return last_fence >= tag.end()
        is_open = self._backticks_on_line % 2 == 1
        return is_open and bool(_CLOSING_BACKTICK.match(tag.string, tag.end()))


def _closes(tag: re.Match[str]) -> bool:
    return str(tag.lastgroup).startswith("end_")


def _end_of(opening: re.Match[str]) -> int:
    kind, depth = opening.lastgroup, 1
    for tag in _TAG.finditer(opening.string, opening.end()):
        if tag.lastgroup == kind and kind in _NESTING:
            depth += 1
        elif tag.lastgroup == f"end_{kind}":
            depth -= 1
            if not depth:
                return tag.end()
    return len(opening.string)


def _unwrapped(text: str) -> str:
    """Without a tag such as <response> around it, nor whatever follows the closing tag."""
    if (start := _WRAPPER_START.match(text)) and start[0]:
        text = text[start.end() :]
        if start[1]:
            text = text.rsplit(f"</{start[1]}>", 1)[0].rstrip()
    return _without_ending(text, _WRAPPER_END) if text.endswith(">") else text


def _without_ending(text: str, ending: re.Pattern[str]) -> str:
    found = ending.search(text, max(0, len(text) - _TAIL))
    return text[: found.start()].rstrip() if found else text
