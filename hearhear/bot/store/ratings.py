"""Rates models, personas and members with openskill, from debates' stored outcomes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from hearhear.engine.debate import DebateState
from hearhear.engine.results.ranking import leader
from hearhear.engine.state.human_turns import FORMER
from hearhear.engine.state.plan import TIE
from hearhear.engine.values import Frozen
from hearhear.render.leaderboard import Kind, Leaderboard, Rating


class Entrant(Frozen):
    """One side of one debate. Each kind maps an id to a name."""

    rank: int
    models: dict[str, str] = {}
    personas: dict[str, str] = {}
    members: dict[str, str] = {}


class Outcome(Frozen):
    """Outcomes are stored. A field may be added, with a default; none may be renamed or removed."""

    sides: dict[str, Entrant]
    judged: str | None = None
    """The judges' own winner, where they ruled."""


def outcome(debate: DebateState) -> dict[str, Any] | None:
    """What ratings need of a debate, or None if it counts in none."""
    verdict = debate.verdict
    if verdict is None or verdict.demonstration or len(verdict.ranks) < 2:
        return None
    if debate.plan.options.difficulty in ("novice", "club"):
        return None  # The model was told to hold back.
    sides = {side: _entrant(debate, side, rank) for side, rank in verdict.ranks.items()}
    ruled = bool(verdict.ballots) or verdict.decided_by == "scores"
    return Outcome(sides=sides, judged=verdict.judges_winner if ruled else None).model_dump()


def _entrant(debate: DebateState, side: str, rank: int) -> Entrant:
    """Goes by who spoke: a fallback model, or the member who took an open seat."""
    speeches = [speech for speech in debate.speeches if speech.side == side]
    by_models = [speech for speech in speeches if speech.model and not speech.member]
    return Entrant(
        rank=rank,
        models={speech.model: speech.model for speech in by_models if speech.model},
        personas={speech.speaker.casefold(): speech.speaker for speech in by_models},
        members={speech.member: speech.speaker for speech in speeches if speech.member},
    )


def leaderboard(rows: Sequence[tuple[Mapping[str, Any], Mapping[str, int]]]) -> Leaderboard:
    """`rows` are outcomes with the members' votes by side, oldest first."""
    outcomes = [Outcome.model_validate(stored) for stored, _ in rows]
    choices = [leader({side: n for side, n in votes.items() if n}) for _, votes in rows]
    compared = [
        each.judged == choice
        for each, choice in zip(outcomes, choices, strict=True)
        if each.judged and choice != TIE
    ]
    return Leaderboard(
        debates=len(outcomes),
        models=_rate(outcomes, "models"),
        personas=_rate(outcomes, "personas"),
        members=_rate(outcomes, "members"),
        voted=len(compared),
        agreed=sum(compared),
    )


def _rate(outcomes: Sequence[Outcome], kind: Kind) -> tuple[Rating, ...]:
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    ratings: dict[tuple[str, str], Any] = {}
    names: dict[str, str] = {}
    played, won = Counter[str](), Counter[str]()
    for each in outcomes:
        teams = _teams(each, kind)
        if len(teams) < 2:
            continue
        before = [[ratings.get(player) or model.rating() for player in team] for team in teams]
        ranks = [float(entrant.rank) for entrant in teams.values()]
        for team, after in zip(teams, model.rate(before, ranks=ranks), strict=True):
            ratings.update(zip(team, after, strict=True))
            entrant = teams[team]
            ids = [id for of, id in team if of == kind]
            names |= getattr(entrant, kind)
            played.update(ids)
            won.update(ids if entrant.rank == 1 and ranks.count(1) == 1 else ())
    # By the rating that is nearly certain, so that one lucky win does not top the table.
    order = sorted(played, key=lambda id: -ratings[kind, id].ordinal())
    return tuple(
        Rating(
            name=names[id],
            rating=round(ratings[kind, id].mu, 1),
            uncertainty=round(ratings[kind, id].sigma, 1),
            debates=played[id],
            wins=won[id],
        )
        for id in order
        if not id.startswith(FORMER)
    )


def _teams(outcome: Outcome, kind: Kind) -> dict[tuple[tuple[str, str], ...], Entrant]:
    """Members meet models, so the two are rated together. Whoever sits on several sides, as a
    model that debates itself does, is left out: the result says nothing about them."""
    kinds = ("personas", "members") if kind == "personas" else ("models", "members")
    line_ups = [
        ([(of, id) for of in kinds for id in getattr(entrant, of)], entrant)
        for entrant in outcome.sides.values()
    ]
    seats = Counter(player for players, _ in line_ups for player in players)
    teams = ((tuple(p for p in players if seats[p] == 1), entrant) for players, entrant in line_ups)
    return {team: entrant for team, entrant in teams if team}
