"""Converts Markdown to Slack's rich text.

Slack parses nothing inside a rich text element, so words in one cannot ping, whatever they are.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

Element = dict[str, Any]

_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "code_inline": "code"}
_ADDRESS = re.compile(r"(https?://(?:[^\s<>()]|\([^\s<>()]*\))*(?:[\w/=#]|\([^\s<>()]*\)))")
_LINKABLE = re.compile(r"(https?://|mailto:)\S+")
_DEEPEST_LIST, _DEEPEST_NESTING = 8, 24


@cache
def _parser() -> MarkdownIt:
    # Without "reference", a list of sources such as `[1]: https://…` stays on screen.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST_NESTING})
    return parser.enable("strikethrough").disable("reference")


def rich_text(markdown: str) -> list[Element]:
    """The elements of one `rich_text` block; none if the text is nested too deeply."""
    tokens = _parser().parse(markdown)
    inline = (child for token in tokens for child in token.children or ())
    if any(token.level >= _DEEPEST_NESTING - 1 for token in (*tokens, *inline)):
        return []  # The parser drops what lies deeper.
    elements: list[Element] = []
    for node in SyntaxTreeNode(tokens).children:
        for position, element in enumerate(e for e in _blocks(node, 0) if e["elements"]):
            previous = elements[-1] if elements else {}
            if previous.get("type") == element["type"] == "rich_text_section":
                previous["elements"] += [_text("\n" if position else "\n\n"), *element["elements"]]
            else:
                elements.append(element)
    return elements


def section(runs: list[Element]) -> Element:
    return {"type": "rich_text_section", "elements": runs}


def plain(elements: list[Element]) -> str:
    """The words alone, for notifications and screen readers."""
    return "\n".join(_words(element) for element in elements)


def _words(element: Element) -> str:
    if "elements" not in element:
        return str(element.get("text") or element["url"])
    joint = "\n" if element["type"] == "rich_text_list" else ""
    return joint.join(_words(part) for part in element["elements"])


def _blocks(node: SyntaxTreeNode, depth: int) -> Iterator[Element]:
    if node.type in ("bullet_list", "ordered_list"):
        yield from _list(node, depth)
    elif node.type in ("fence", "code_block"):
        code, language = node.content.rstrip("\n"), re.match(r"[\w+#-]{1,20}", node.info.strip())
        runs = [_text(code)] if code else []
        yield {"type": "rich_text_preformatted", "elements": runs} | (
            {"language": language[0]} if language else {}
        )
    elif node.type == "blockquote":
        for element in (part for child in node.children for part in _blocks(child, depth)):
            quotable = element["type"] == "rich_text_section"
            yield element | ({"type": "rich_text_quote"} if quotable else {})
    elif node.type == "hr":
        yield section([_text("———")])
    else:
        style = frozenset({"bold"} if node.type == "heading" else ())
        yield section(_joined(_inline(node, style, None)))


def _list(node: SyntaxTreeNode, depth: int) -> Iterator[Element]:
    """A Slack list holds only lines, so anything else in an item ends it and it starts again."""
    ordered, first = node.type == "ordered_list", int(node.attrs.get("start", 1))
    lines: list[Element] = []

    def flushed(next_number: int) -> Element:
        offset = {"offset": max(0, next_number - len(lines) - 1)} if ordered else {}
        shape = {"style": "ordered" if ordered else "bullet", "indent": min(depth, _DEEPEST_LIST)}
        return {"type": "rich_text_list", "elements": lines, **shape, **offset}

    for number, item in enumerate(node.children, first):
        parts = [p for child in item.children for p in _blocks(child, depth + 1) if p["elements"]]
        is_line = bool(parts) and parts[0]["type"] == "rich_text_section"
        lines.append(parts.pop(0) if is_line else section([_text(" ")]))
        if parts:
            yield from (flushed(number + 1), *parts)
            lines = []
    yield flushed(first + len(node.children))


def _inline(node: SyntaxTreeNode, style: frozenset[str], url: str | None) -> Iterator[Element]:
    if node.type in _STYLES:
        style |= {_STYLES[node.type]}
    address = str(node.attrs.get("href") or node.attrs.get("src") or "")
    url = address if _LINKABLE.fullmatch(address) else url
    styled = {"style": dict.fromkeys(sorted(style), True)} if style else {}
    for child in node.children:
        yield from _inline(child, style, url)
    if node.children or node.is_nested:
        return
    text = "\n" if node.type in ("softbreak", "hardbreak") else node.content
    if url:
        yield {"type": "link", "url": url, **({"text": text} if text != url else {}), **styled}
    else:
        for index, piece in enumerate([text] if "code" in style else _ADDRESS.split(text)):
            yield ({"type": "link", "url": piece} if index % 2 else _text(piece)) | styled


def _joined(runs: Iterator[Element]) -> list[Element]:
    """Slack refuses an empty run, and counts each one against a message's size."""
    joined: list[Element] = []
    for run in (run for run in runs if run.get("text") != ""):
        last = joined[-1] if joined else {}
        if last.get("type") == run["type"] == "text" and last.get("style") == run.get("style"):
            last["text"] += run["text"]
        else:
            joined.append(run)
    return joined


def _text(text: str) -> Element:
    return {"type": "text", "text": text}
