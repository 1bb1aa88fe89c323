"""A decision memo as data. It is stored, so a field may be added but not renamed or removed."""

from typing import Literal

from hearhear.engine.values import Frozen

ESTIMATE = "≈"
"""Stands before a figure that was not found."""

Confidence = Literal["close", "moderate", "high"]


class Criterion(Frozen):
    name: str
    findings: dict[str, str]
    """How each option does on it, by side."""


class Risk(Frozen):
    risk: str
    containment: str


class Figure(Frozen):
    """A number in the memo, and where it was found. One that was not is an estimate."""

    text: str
    found_in: Literal["thread", "context", "note", "source"] | None = None
    url: str | None = None
    note: int | None = None
    """The note's entry number."""


class DecisionMemo(Frozen):
    leaders: tuple[str, ...]
    """The sides with most points. One alone is the recommendation."""
    confidence: Confidence
    readings: tuple[dict[str, int], ...]
    """Each side's points, in each order in which the options were read."""
    changes: str = ""
    """What a note has changed since the last memo."""
    reason: str
    criteria: tuple[Criterion, ...] = ()
    risks: tuple[Risk, ...] = ()
    would_change: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    headings: dict[str, str] = {}
    """The memo's own fixed words, in the debate's language."""

    @property
    def recommendation(self) -> str | None:
        return self.leaders[0] if len(self.leaders) == 1 else None
