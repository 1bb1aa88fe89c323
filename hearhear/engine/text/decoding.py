"""Decodes a file, in whichever encoding it was saved."""

import re
from pathlib import Path

from hearhear.engine.errors import InputError
from hearhear.i18n import _


def decode(data: bytes, name: str) -> str:
    """The text of the file called `name`, with plain line ends."""
    import chardet

    data = re.sub(rb"\x1b\[[\d;]*m", b"", data)  # A terminal's colours would pass for binary.
    # Without `max_bytes` it looks only at the start of the file.
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)["encoding"]
    text = data.decode(encoding, "replace") if encoding else "\0"
    if "\0" in text:
        raise InputError(
            _("{file} is not text that I can read. Save it as UTF-8 and try again.", file=name)
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"I can't read {path}: {error.strerror}.") from error
    return decode(data, str(path))
