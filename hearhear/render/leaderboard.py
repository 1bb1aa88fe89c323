"""Holds a server's leaderboard, and makes its card."""

from typing import Literal

from hearhear.engine.values import Frozen
from hearhear.render.cards import Card
from hearhear.render.markdown import counted, literal, one_line

Kind = Literal["models", "personas", "members"]
_KINDS_SHOWN: tuple[Kind, ...] = ("models", "members")
"""Personas are cast in turn and share a model, so their ratings say nothing."""
_SHOWN = 10


class Rating(Frozen):
    name: str
    rating: float
    uncertainty: float
    """One standard deviation."""
    debates: int
    wins: int


class Leaderboard(Frozen):
    debates: int
    models: tuple[Rating, ...]
    personas: tuple[Rating, ...]
    members: tuple[Rating, ...]
    voted: int
    """Judged debates in which the members' vote had a winner."""
    agreed: int
    """Those of them in which the judges chose the same side."""


def leaderboard_card(board: Leaderboard) -> Card:
    if not board.debates:
        why = "A debate counts once it has a verdict, unless a demonstration model judged it."
        return Card.of("**No rated debates yet.**", why)
    parts = []
    for kind in _KINDS_SHOWN:
        lines = [
            f"{place}. {literal(one_line(each.name, 80))}: {each.rating:.1f} ± "
            f"{each.uncertainty:.1f}, won {each.wins} of {each.debates}"
            for place, each in enumerate(getattr(board, kind)[:_SHOWN], 1)
        ]
        if lines:
            parts.append("\n".join([f"**{kind.capitalize()}**", *lines]))
    parts = parts or ["Nobody is rated yet. Take a side with `play:pro`, and you will be."]
    if board.voted:
        share = (
            f"{board.agreed} of {counted(board.voted, 'debate')} ({board.agreed / board.voted:.0%})"
        )
        parts.append(f"The judge agreed with the members' vote in {share}.")
    return Card.of(f"**Leaderboard** · {counted(board.debates, 'rated debate')}", *parts)
