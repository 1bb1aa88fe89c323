"""The examples in a page of the docs.

Python and shell blocks are run, unless the line above the fence is `<!-- not run: reason -->`.
`<!-- file: name -->` saves a block under that name for the blocks that follow it.
"""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

_LANGUAGES = {"python": "python", "py": "python"} | dict.fromkeys(
    ("sh", "bash", "shell", "console"), "shell"
)


@dataclass(frozen=True)
class Example:
    line: int
    language: str | None
    code: str
    file: str | None
    excuse: str | None

    @property
    def runs(self):
        return bool(self.language) and not self.file and not self.excuse


def examples(markdown):
    lines = markdown.splitlines()
    for token in MarkdownIt().parse(markdown):
        if token.type != "fence":
            continue
        start, info = token.map[0], token.info.strip().partition(" ")[0]
        above = next((line for line in reversed(lines[:start]) if line.strip()), "")
        mark = re.fullmatch(r"\s*<!-- (not run|file): (\S.*?) -->\s*", above)
        marks = {mark[1]: mark[2]} if mark else {}
        code = token.content
        if info == "console":
            code = "\n".join(line[2:] for line in code.splitlines() if line.startswith("$ "))
        yield Example(
            start + 1, _LANGUAGES.get(info), code, marks.get("file"), marks.get("not run")
        )
