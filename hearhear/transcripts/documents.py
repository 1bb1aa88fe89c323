"""Extracts the text of a file that someone gives as context."""

import io

from hearhear.engine.errors import InputError
from hearhear.engine.state.options import MAX_CONTEXT
from hearhear.engine.text.decoding import decode

MAX_BYTES = 10_000_000
MAX_PAGES = 500


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES // 10**6} MB.", "context")


def read_document(name: str, data: bytes) -> str:
    """Text, Markdown or PDF. A PDF takes a while, so call this off the event loop."""
    check_size(name, len(data))
    is_pdf = data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf")
    text = (_pdf_text(name, data) if is_pdf else decode(data, name)).strip()
    if not text:
        raise InputError(f"{name} has no text in it; I can't read scans or pictures.", "context")
    if len(text) > MAX_CONTEXT:
        raise InputError(
            f"{name} is over the limit of {MAX_CONTEXT:,} characters for context.", "context"
        )
    return text


def _pdf_text(name: str, data: bytes) -> str:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    text = ""
    try:
        pages = PdfReader(io.BytesIO(data)).pages
        too_many = len(pages) > MAX_PAGES
        for page in () if too_many else pages:
            text += page.extract_text() + "\n\n"
            if len(text) > MAX_CONTEXT:
                break
    except FileNotDecryptedError as error:
        raise InputError(f"{name} needs a password. Save it without one.", "context") from error
    except Exception as error:  # A damaged file can fail anywhere in the parser.
        raise InputError(f"{name} is not a PDF that I can read.", "context") from error
    if too_many:
        raise InputError(f"{name} is over the limit of {MAX_PAGES} pages.", "context")
    return text.encode(errors="replace").decode()
