"""Converts untrusted Markdown to safe HTML, safe Markdown or plain text."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token

_SAFE_LINK = re.compile(r"https?://|#speech-\d+$", re.IGNORECASE)
_CODE_SPAN = re.compile(r"((?<!`)`[^`]+`(?!`))")
# What is escaped already; then a tag, an image, a link off the web, and a link's definition.
_UNSAFE = re.compile(r"\\.|<|(?<=!)\[|\](?=\((?!https?://|#speech-)|:)")
# Not every viewer knows that a backslash escapes `<`.
_ENTITIES = {"<": "&lt;", "\\<": "&lt;", "[": "&#91;", "]": "&#93;"}
_DEEPEST_BRACKETS = 12


def is_safe_link(url: str) -> bool:
    return _SAFE_LINK.match(url) is not None


def to_html(markdown: str) -> str:
    """Safe to put in a page: it holds no script, and loads nothing."""
    parser = _parser(trusting=False)
    tokens = parser.parse(_shallow(markdown))
    for token in _walk(tokens):
        if token.type == "link_open" and not str(token.attrs["href"]).startswith("#"):
            token.attrs.update(rel="noopener noreferrer nofollow", target="_blank")
        elif token.type in ("heading_open", "heading_close"):
            token.tag = "h4"  # Below the page's own headings.
        token.attrs.pop("style", None)  # A table's alignment, which the page's policy forbids.
    return str(parser.renderer.render(tokens, parser.options, {}))


def verbatim_html(text: str) -> str:
    """Text as a person typed it, with its lines and indents. Nothing in it is Markdown."""
    spaced = re.sub(r"(?m)^ +| {2,}", lambda found: "\xa0" * len(found[0]), escapeHtml(text))
    paragraphs = ("<br>\n".join(each.splitlines()) for each in re.split(r"\n\s*\n", spaced))
    return "".join(f"<p>{each}</p>\n" for each in paragraphs)


def to_plain(markdown: str) -> str:
    """The words alone, a line for each paragraph or item."""
    lines, bullet = [], ""
    for block in _parser(trusting=False).parse(_shallow(markdown)):
        if block.type == "list_item_open":
            bullet = f"{' ' * (block.level - 1)}- "
        elif block.content:
            parts = block.children or [block]
            text = "".join("\n" if part.type.endswith("break") else part.content for part in parts)
            lines.append(bullet + text)
            bullet = ""
    return "\n".join(lines)


def to_safe_markdown(markdown: str, *, quoted: bool = False) -> str:
    """Escapes HTML, images and unsafe links, which a viewer might load. Code stays as it is.

    In a quotation, the text can neither imitate the file's headings nor leave a fence open.
    """
    lines = re.split(r"\r\n?|\n", _shallow(markdown).strip("\n"))
    if quoted:
        lines = [f"> {line}" if line else ">" for line in lines]
    whole = "\n".join(lines)
    code = {
        number
        for token in _parser(trusting=True).parse(whole)
        if token.type in ("fence", "code_block") and token.map
        for number in range(*token.map)
    }
    gentle = "\n".join(line if n in code else _outside_spans(line) for n, line in enumerate(lines))
    # Backticks can be arranged to fool the pattern above, so a real parser checks the result.
    return _escape(whole) if _has_unsafe_markup(gentle) else gentle


def _shallow(markdown: str) -> str:
    """Escapes brackets that are nested absurdly deep, since the parser rereads each level."""
    depth = 0

    def bracket(found: re.Match[str]) -> str:
        nonlocal depth
        depth = {"[": depth + 1, "]": max(0, depth - 1)}.get(found[0], 0)
        return _ENTITIES["["] if found[0] == "[" and depth > _DEEPEST_BRACKETS else found[0]

    return re.sub(r"[\[\]]|\n\n", bracket, markdown)


def _outside_spans(line: str) -> str:
    parts = _CODE_SPAN.split(line)
    return "".join(part if n % 2 else _escape(part) for n, part in enumerate(parts))


def _escape(text: str) -> str:
    return _UNSAFE.sub(lambda found: _ENTITIES.get(found[0], found[0]), text)


def _has_unsafe_markup(markdown: str) -> bool:
    return any(
        token.type in ("html_block", "html_inline", "image")
        or (token.type == "link_open" and not is_safe_link(str(token.attrs["href"])))
        for token in _walk(_parser(trusting=True).parse(markdown))
    )


def _walk(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _walk(token.children or [])


class _SafeLinks(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return is_safe_link(url)


class _AllLinks(MarkdownIt):
    """Accepts every link, as the least careful viewer would."""

    def validateLink(self, url: str) -> bool:
        return True


@cache
def _parser(*, trusting: bool) -> MarkdownIt:
    if trusting:
        return _AllLinks("js-default", {"html": True})
    return _SafeLinks("js-default", {"breaks": True}).disable("image")
