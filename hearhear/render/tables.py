"""Rewrites Markdown tables as lists. Neither platform draws a table, and a phone has no room."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable("inline")


def tables_as_lists(markdown: str) -> str:
    """Each row becomes its first cell in bold, and then a line for each other column."""
    if "|" not in markdown or "-" not in markdown:
        return markdown
    tables: list[tuple[list[int], list[list[str]]]] = []
    inside = False
    for token in _parser().parse(markdown):
        if token.type in ("table_open", "table_close"):
            inside = token.type == "table_open" and token.level == 0
            tables += [(token.map, [])] if inside and token.map else []
        elif inside and token.type == "tr_open":
            tables[-1][1].append([])
        elif inside and token.type == "inline":
            tables[-1][1][-1].append(token.content)
    lines = markdown.split("\n")
    for (start, end), (headings, *rows) in reversed(tables):
        if rows:
            lines[start:end] = ["\n\n".join(_row(headings, row) for row in rows)]
    return "\n".join(lines)


def _row(headings: list[str], row: list[str]) -> str:
    name, *cells = row
    facts = (
        f"- {heading}: {cell}" if heading else f"- {cell}"
        for heading, cell in zip(headings[1:], cells, strict=True)
        if cell
    )
    return "\n".join([f"**{name.replace('**', '') or '—'}**", *facts])
