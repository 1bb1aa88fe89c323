"""Holds a server's leaderboard, and writes it as text."""

from typing import Literal

from hearhear.engine.values import Frozen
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


def leaderboard_text(board: Leaderboard) -> str:
    if not board.debates:
        return (
            "No rated debates yet. A debate counts once it has a verdict, "
            "unless a demonstration model judged it."
        )
    parts = [f"**Leaderboard** · {counted(board.debates, 'rated debate')}"]
    for kind in _KINDS_SHOWN:
        lines = [
            f"{place}. {literal(one_line(each.name, 80))}: {each.rating:.1f} ± "
            f"{each.uncertainty:.1f}, won {each.wins} of {each.debates}"
            for place, each in enumerate(getattr(board, kind)[:_SHOWN], 1)
        ]
        if lines:
            parts.append("\n".join([f"**{kind.capitalize()}**", *lines]))
    if board.voted:
        share = (
            f"{board.agreed} of {counted(board.voted, 'debate')} ({board.agreed / board.voted:.0%})"
        )
        parts.append(f"The judge agreed with the members' vote in {share}.")
    else:
        parts.append("No members' vote to compare the judge with yet.")
    return "\n\n".join(parts)
