"""Prints to a pipe or a file. All text goes through `printable`."""

import json
import sys
from typing import Any, TextIO

from hearhear.adapters.terminal.display.text import printable, without_markup
from hearhear.engine.values import Persona
from hearhear.render.cards import Card


class Screen:
    """Plain text, as a pipe or a file wants it: no colour, no wrapping, nothing redrawn."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._tenths: dict[str, int] = {}

    def line(self, text: str = "", style: str = "") -> None:
        print(printable(text), file=self._stream, flush=True)

    def markdown(self, text: str) -> None:
        """Markdown that hearhear wrote."""
        self.line(without_markup(text))

    def prose(self, text: str) -> None:
        """Markdown that a model or a member wrote."""
        self.line(text)

    def card(self, card: Card) -> None:
        self.markdown(card.text)

    def speaker(self, persona: Persona, detail: str, colour: str) -> None:
        self.line(f"{persona.name} ({detail})" if detail else persona.name)

    def busy(self, doing: str, draft: str = "", colour: str = "") -> None:
        """Shows work under way, until the next `busy` or `idle`."""

    def idle(self) -> None:
        pass

    def download(self, what: str, done: int, total: int | None) -> None:
        """May be called from any thread."""
        tenths = done * 10 // total if total else 0
        if self._tenths.get(what) != tenths:
            self._tenths[what] = tenths
            share = f": {tenths * 10}%" if total else ""
            print(printable(what) + share, file=sys.stderr, flush=True)


def print_json(data: Any, *, one_line: bool = False) -> None:
    # ASCII only, so that it is right in any locale and holds no control character.
    print(json.dumps(data, indent=None if one_line else 2), flush=True)
