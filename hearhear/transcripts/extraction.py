"""Extracts the text of a file: PDF, Word, RTF, a saved web page or plain text."""

import email
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

from hearhear.engine.errors import InputError
from hearhear.engine.text.decoding import decode
from hearhear.i18n import _, sentences
from hearhear.transcripts.own_exports import is_own_page

MAX_PAGES = 500

_PAGE = re.compile(r"(?is)(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype html|html|head|body)[\s>]")
_PAGE_ARCHIVE = re.compile(rb"(?:[\w\t -].*\n){0,12}?Content-Type: multipart/related")
_NOT_CONTENT = "head, script, style, noscript, template, svg, nav, footer, button, [hidden]"
_INLINE = ["a", "b", "strong", "i", "em", "img", "video"]


def extract_text(name: str, data: bytes, most: int, *, keep_own_page: bool = False) -> str:
    """A PDF is read only until it has given over `most` characters. Call it in a child process."""
    if data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf"):
        with _parsing(_("{file} is not a PDF that I can read.", file=name)):
            return _pdf_text(name, data, most)
    if data.startswith(b"PK\x03\x04"):
        advice = _("Save it as .docx, PDF, CSV or text, not zipped.")
        with _parsing(_("{file} is not a Word document that I can read.", file=name), advice):
            return _word_text(data)
    if _PAGE_ARCHIVE.match(data):
        parts = email.message_from_bytes(data).walk()
        pages = (part for part in parts if part.get_content_type() == "text/html")
        data = next((page.get_payload(decode=True) for page in pages), data)  # type: ignore[assignment]
    text = decode(data, name)
    if text.startswith("{\\rtf"):
        from striprtf.striprtf import rtf_to_text

        with _parsing(_("{file} is not an RTF document that I can read.", file=name)):
            return str(rtf_to_text(text, errors="replace"))  # type: ignore[no-untyped-call]
    is_page = _PAGE.match(text) or (name.lower().endswith((".html", ".htm")) and "</" in text)
    if is_page and not (keep_own_page and is_own_page(text)):
        with _parsing(_("{file} is not a web page that I can read.", file=name)):
            return _page_text(text)
    return text


@contextmanager
def _parsing(fault: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged file can fail anywhere in a parser.
        raise InputError(sentences(fault, advice or _("Save it again, or as text."))) from error


def _pdf_text(name: str, data: bytes, most: int) -> str:
    from pypdf import PdfReader

    reader, text = PdfReader(io.BytesIO(data)), ""
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError(_("{file} needs a password. Save it without one.", file=name))
    if len(reader.pages) > MAX_PAGES:
        raise InputError(
            _(
                "{file} is over the limit of {pages} pages. Give a part of it.",
                pages=MAX_PAGES,
                file=name,
            )
        )
    for page in reader.pages:
        text += page.extract_text() + "\n\n"
        if len(text.strip()) > most:
            break
    if not text.strip():
        raise InputError(_("{file} has no text in it; I can't read scans or pictures.", file=name))
    return text.encode(errors="replace").decode()


def _word_text(data: bytes) -> str:
    import mammoth  # type: ignore[import-untyped]

    return _page_text(
        mammoth.convert_to_html(io.BytesIO(data), convert_image=lambda _image: []).value
    )


def _page_text(html: str) -> str:
    """Headings, lists, tables and code keep their shape, as Markdown."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "lxml")
    title = page.title.get_text() if page.title and not page.h1 else ""
    for element in page.select(_NOT_CONTENT):
        element.decompose()
    # Line breaks in a page's source are not the reader's, and would split a speaker's label.
    converter = MarkdownConverter(
        strip=_INLINE,
        heading_style="atx",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    return f"{title}\n\n{converter.convert_soup(page)}".strip()
