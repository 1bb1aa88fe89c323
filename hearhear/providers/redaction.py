"""Keeps keys out of anything that is shown or stored."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import quote

from hearhear.engine.errors import HearhearError
from hearhear.i18n import Message

HIDDEN = "[hidden]"

# Placeholders such as "x" or "ollama" are given to servers that want no key. Hiding them would
# only garble messages.
_SHORTEST_SECRET = 7

# Servers also echo a key with its middle starred out.
_KEY_SHAPES = re.compile(r"\bsk-[\w-]{0,200}+\*{3,}[\w-]*|(?<=://)[^\s/@:]+:[^\s/@]+(?=@)")


def redact(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted((secret.strip() for secret in secrets), key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            escaped = quote(secret, safe="", errors="replace")
            text = text.replace(secret, HIDDEN).replace(escaped, HIDDEN)
    return _KEY_SHAPES.sub(HIDDEN, text)


def redact_error(error: HearhearError, hide: Callable[[str], str]) -> None:
    """In every language that its message is later put into."""
    plain = HearhearError(*error.args[:1])
    error.args = (Message.of(lambda _catalogue: hide(plain.translated()), {}),)
