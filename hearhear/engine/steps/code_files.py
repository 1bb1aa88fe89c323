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


def code_file(text: str) -> Attachment | None:
    """The longest fenced block: the others are usage, tests or output."""
    blocks = (found for found in _BLOCK.finditer(text) if found["closed"])
    block = max(blocks, key=lambda found: len(found["code"]), default=None)
    if block is None or not block["code"].strip():
        return None
    language = block["language"].lower()
    suffix = language if language in _OWN_SUFFIX.split() else _SUFFIXES.get(language, "txt")
    code = textwrap.dedent(block["code"]) if block[0][0] in " \t" else block["code"]
    return Attachment(name=f"solution.{suffix}", text=code)
