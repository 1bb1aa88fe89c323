"""Exports a debate as Markdown, one HTML page, JSON, a text log or a decision record."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from hearhear.i18n import ENGLISH, in_language
from hearhear.render.messages import File

if TYPE_CHECKING:
    from hearhear.engine.debate import DebateState

Kind = Literal["md", "html", "json", "txt", "adr"]
KINDS: tuple[Kind, ...] = ("md", "html", "json", "txt")
"""Those that any debate has."""

MEDIA_TYPES: dict[Kind, str] = {
    "md": "text/markdown",
    "html": "text/html",
    "json": "application/json",
    "txt": "text/plain",
    "adr": "text/markdown",
}

# An export may be printed in a terminal, where these would be obeyed.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def export(debate: "DebateState", kind: Kind, redact: Callable[[str], str] | None = None) -> File:
    """`redact` takes out any key that someone pasted into a topic, a context or a note."""
    from hearhear.engine.debate import DebateState
    from hearhear.engine.results.headings import written_language

    def clean(value: object) -> object:
        if isinstance(value, dict):
            return {key: clean(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [clean(item) for item in value]
        if not isinstance(value, str):
            return value
        text = value if kind == "json" else _CONTROLS.sub("", value)
        return redact(text) if redact else text

    # Cleaned before any markup is added: escaping would disguise a key, and removing a
    # character afterwards could join two harmless pieces into a tag.
    cleaned = DebateState.model_validate(clean(debate.model_dump()))
    with in_language(ENGLISH if kind == "json" else written_language(debate.plan)):
        text = _write(cleaned, kind)
    slug = "-".join(re.findall(r"[a-z0-9]+", str(clean(debate.topic)).lower())[:8])[:60]
    name = f"{slug or 'debate'}-{debate.id}.{'md' if kind == 'adr' else kind}"
    return File(name, text.encode(errors="replace"), MEDIA_TYPES[kind])


def _write(debate: "DebateState", kind: Kind) -> str:
    if kind == "json":
        text = json.dumps(debate.to_json(), ensure_ascii=False, indent=2)
        return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"
    from hearhear.render.exports import adr, markdown, page, text_log

    writers = {"md": markdown.write, "html": page.write, "txt": text_log.write, "adr": adr.write}
    return writers[kind](debate)
