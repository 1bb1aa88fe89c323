"""Holds a server's leaderboard, and makes its card."""

from typing import Literal

from hearhear.engine.values import Frozen
from hearhear.i18n import N_, _, ngettext, number
from hearhear.render.cards import Card
from hearhear.render.markdown import literal, one_line

Kind = Literal["models", "personas", "members"]
_HEADINGS: dict[Kind, str] = {"models": N_("**Models**"), "members": N_("**Members**")}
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
        why = _("A debate counts once it has a verdict, unless a demonstration model judged it.")
        return Card.of(_("**No rated debates yet.**"), why)
    parts = []
    for kind, heading in _HEADINGS.items():
        rated = enumerate(getattr(board, kind)[:_SHOWN], 1)
        if lines := [f"{place}. {_line(each)}" for place, each in rated]:
            parts.append("\n".join([_(heading), *lines]))
    parts = parts or [_("Nobody is rated yet. Take a side with `play:pro`, and you will be.")]
    if board.voted:
        parts.append(
            ngettext(
                "The judge agreed with the members' vote in "
                "{agreed} of {count} debate ({percent}%).",
                "The judge agreed with the members' vote in "
                "{agreed} of {count} debates ({percent}%).",
                board.voted,
                agreed=board.agreed,
                percent=round(100 * board.agreed / board.voted),
            )
        )
    title = ngettext(
        "**Leaderboard** · {count} rated debate",
        "**Leaderboard** · {count} rated debates",
        board.debates,
    )
    return Card.of(title, *parts)


def _line(rated: Rating) -> str:
    return _(
        "{name}: {rating} ± {uncertainty}, won {wins} of {debates}",
        name=literal(one_line(rated.name, 80)),
        rating=number(rated.rating, 1),
        uncertainty=number(rated.uncertainty, 1),
        wins=rated.wins,
        debates=rated.debates,
    )
