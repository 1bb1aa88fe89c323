"""A card: a message with structure and colour, which each platform draws in its own way."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple, Self

from hearhear.render.markdown import literal


class Colour(NamedTuple):
    rgb: int
    square: str
    """The same colour as an emoji, for where text cannot be coloured."""


_COLOURS = (
    Colour(0x55ACEE, "🟦"), Colour(0xF4900C, "🟧"), Colour(0x78B159, "🟩"), Colour(0xAA8ED6, "🟪"),
    Colour(0xDD2E44, "🟥"), Colour(0xFDCB58, "🟨"), Colour(0xC1694F, "🟫"), Colour(0x31373D, "⬛"),
)  # fmt: skip
_BAR_SQUARES = 8
MOST_CHARACTERS = 3_800
"""A longer card goes as plain text. An embed holds 4,096."""


def side_colour(index: int) -> Colour:
    return _COLOURS[index % len(_COLOURS)]


def bar(share: float, colour: Colour) -> str:
    """Any share above nothing shows, and only the whole fills the bar."""
    filled = round(share * _BAR_SQUARES)
    filled = min(max(filled, share > 0), _BAR_SQUARES - (share < 1))
    return colour.square * filled + "⬜" * (_BAR_SQUARES - filled)


@dataclass(frozen=True)
class Section:
    text: str
    """Markdown."""
    colour: Colour | None = None
    time: datetime | None = None
    """Follows the text, in the reader's own zone."""


@dataclass(frozen=True)
class Card:
    title: str
    """One line of Markdown. It is what a notification shows."""
    sections: tuple[Section, ...]
    footer: str = ""
    """Plain text."""
    id: str = ""
    """A debate's id, shown in the footer so that it can be copied."""

    @classmethod
    def of(cls, title: str, *sections: Section | str, footer: str = "", id: str = "") -> Self:
        """Leaves out the empty sections."""
        given = (Section(each) if isinstance(each, str) else each for each in sections)
        return cls(title, tuple(each for each in given if each.text), footer, id)

    @property
    def footer_markdown(self) -> str:
        return " · ".join(filter(None, [literal(self.footer), self.id and f"`{self.id}`"]))

    @property
    def text(self) -> str:
        """The whole card as Markdown, for where it cannot be drawn."""
        sections = (
            each.text + (f" {each.time.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if each.time else "")
            for each in self.sections
        )
        return "\n\n".join(filter(None, [self.title, *sections, self.footer_markdown]))

    def reworded(self, change: Callable[[str], str]) -> Self:
        sections = tuple(replace(each, text=change(each.text)) for each in self.sections)
        return replace(self, title=change(self.title), sections=sections)
