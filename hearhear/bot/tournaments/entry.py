"""Entrants joining and leaving, and finding the one whose name a manager typed."""

import unicodedata
from itertools import count

from hearhear.bot.errors import Conflict, OverLimit
from hearhear.bot.platform.scope import Member
from hearhear.bot.tournaments.state import MODEL, MODEL_NAME, MOST_ENTRANTS, Entrant, Tournament
from hearhear.engine.errors import InputError
from hearhear.i18n import _
from hearhear.render.markdown import one_line

_LONGEST_NAME = 32


def entrant_of(tournament: Tournament, member: str) -> Entrant | None:
    return next((each for each in tournament.entrants if each.member == member), None)


def joined(tournament: Tournament, member: Member) -> Tournament:
    """Once a round has been drawn, joining is asking to be admitted."""
    require_unfinished(tournament)
    entrant = entrant_of(tournament, member.id)
    if entrant and entrant.status != "withdrawn":
        return tournament
    if len(tournament.active) + len(tournament.asking) >= MOST_ENTRANTS:
        raise OverLimit(
            _("This tournament is full: it takes at most {most} entrants.", most=MOST_ENTRANTS)
        )
    _require_round_to_join(tournament)
    number, name = len(tournament.entrants) + 1, _free_name(tournament, member.name)
    entrant = entrant or Entrant(number=number, member=member.id, name=name)
    status = "active" if tournament.phase == "entry" else "asking"
    return tournament.with_entrant(entrant.but(status=status))


def left(tournament: Tournament, member: Member) -> Tournament:
    entrant = entrant_of(tournament, member.id)
    if entrant is None:
        return tournament
    if entrant.status == "active" and tournament.phase != "entry":
        raise Conflict(_("The pairs have been drawn, so ask a manager to withdraw you."))
    return withdrawn(tournament, entrant.number)


def admitted(tournament: Tournament, number: int) -> Tournament:
    require_unfinished(tournament)
    if number > len(tournament.entrants) or tournament.entrant(number).status == "withdrawn":
        raise Conflict(_("That member is no longer asking to join."))
    _require_round_to_join(tournament)
    return tournament.with_entrant(tournament.entrant(number).but(status="active"))


def withdrawn(tournament: Tournament, number: int) -> Tournament:
    require_unfinished(tournament)
    if number == MODEL:
        raise InputError(_("The model is no entrant. It speaks when the count is odd."), "entrant")
    return tournament.with_entrant(tournament.entrant(number).but(status="withdrawn"))


def require_unfinished(tournament: Tournament) -> None:
    if tournament.phase == "finished":
        raise Conflict(_("That tournament is over."))


def named(tournament: Tournament, typed: str, field: str) -> int:
    """The number of the one entrant with that name, or with that in their name."""
    wanted = _plain(typed)
    if wanted in _model_names():
        return MODEL
    names = {each.number: _plain(each.name) for each in tournament.entrants if each.member}
    found = [number for number, name in names.items() if name == wanted]
    found = found or [number for number, name in names.items() if wanted and wanted in name]
    if not found:
        raise InputError(_('No entrant is called "{name}".', name=one_line(typed, 40)), field)
    if len(found) > 1:
        some = ", ".join(map(tournament.name, found[:5]))
        raise InputError(
            _("That could be more than one entrant, such as: {names}.", names=some), field
        )
    return found[0]


def _require_round_to_join(tournament: Tournament) -> None:
    if not tournament.has_rounds_to_start:
        raise Conflict(_("The last round has started, so it is too late to join."))


def _model_names() -> tuple[str, ...]:
    return (MODEL_NAME, "model", _plain(_(MODEL_NAME)))


def _free_name(tournament: Tournament, name: str) -> str:
    """Namesakes are numbered, so that a manager can tell them apart."""
    name = one_line(name, _LONGEST_NAME)
    taken = {"", *_model_names(), *(_plain(each.name) for each in tournament.entrants)}
    names = (f"{name} ({n})" if n > 1 else name for n in count(1))
    return next(each for each in names if _plain(each) not in taken)


def _plain(name: str) -> str:
    """Without what people type differently: case, accents, spacing, quotes and a leading @."""
    letters = unicodedata.normalize("NFKD", name.replace("…", "").replace("’", "'").casefold())
    visible = (each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))
    return " ".join("".join(visible).split()).strip("@\"'“”‘`* ")
