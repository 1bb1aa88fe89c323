"""Extracts a speech's code as a file. The code is never run."""

import re
import textwrap

from hearhear.engine.state.log import Attachment

_BLOCK = re.compile(
    r"^[ \t]*(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<language>[\w+#-]*+)[^\n`]*\n"
    r"(?P<code>.*?)(?:(?P<closed>^[ \t]*(?P=fence)[`~]*[ \t]*$)|\Z)",
    re.DOTALL | re.MULTILINE,
)
_SUFFIXES = {
    "bash": "sh", "c#": "cs", "c++": "cpp", "csharp": "cs", "elixir": "ex", "golang": "go",
    "haskell": "hs", "javascript": "js", "julia": "jl", "kotlin": "kt", "perl": "pl",
    "powershell": "ps1", "python": "py", "python3": "py", "ruby": "rb", "rust": "rs",
    "shell": "sh", "typescript": "ts",
}  # fmt: skip
_OWN_SUFFIX = (
    "c cpp cs css dart go html java js json jsx kt lua php py r rb rs scala sh sql swift toml ts "
    "tsx xml yaml zig"
)
_DEFINED = re.compile(r"\b(?:def|class|function|func|fn|fun|struct)[ \t]++(\w++)")
_NOT_CODE = ("text", "txt", "console", "output", "diff")
_MOST_BLOCKS = 50


def _replaces(later: re.Match[str], earlier: re.Match[str]) -> bool:
    """Whether a block is a new version of the solution, and not its usage, tests or output."""
    old, new = (set(_DEFINED.findall(block["code"])) for block in (earlier, later))
    if (old - new) & set(re.findall(r"\w+", later["code"])):
        return False  # It needs what the earlier block defines.
    if old & new or bool(old) != bool(new):
        return bool(new)
    # With no names to go by, a much shorter block is taken for an example.
    same_language = later["language"].lower() == earlier["language"].lower()
    return len(later["code"]) > len(earlier["code"]) / (3 if same_language else 1)


def code_file(text: str) -> Attachment | None:
    """The last version of the solution among the fenced blocks."""
    blocks = [found for found in _BLOCK.finditer(text) if found["closed"] and found["code"].strip()]
    blocks = [each for each in blocks if each["language"].lower() not in _NOT_CODE] or blocks
    if not blocks:
        return None
    block = blocks[0]
    for later in blocks[1:_MOST_BLOCKS]:
        if _replaces(later, block):
            block = later
    language = block["language"].lower()
    suffix = language if language in _OWN_SUFFIX.split() else _SUFFIXES.get(language, "txt")
    code = textwrap.dedent(block["code"]) if block[0][0] in " \t" else block["code"]
    return Attachment(name=f"solution.{suffix}", text=code)
