"""A tournament: its entrants, and its rounds with their rooms and results.

It is stored. A field may be added, with a default; none may be renamed or removed.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, Literal, Self

from hearhear.engine.values import Frozen
from hearhear.i18n import N_, _

MOST_ENTRANTS, MOST_ROUNDS = 64, 10
# Translators: it stands as a name, for the AI that debates the odd entrant.
MODEL, MODEL_NAME = 0, N_("the model")
"""The number and name of the opponent that an odd entrant meets."""

Pair = tuple[int, int]
"""Two entrants' numbers. The first affirms the topic."""
Phase = Literal["entry", "drawn", "debating", "between rounds", "finished"]


class Record(Frozen):
    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Entrant(Record):
    number: int
    """From 1, in the order of joining."""
    member: str
    """Empty once the member's data has been deleted."""
    name: str
    status: Literal["active", "asking", "withdrawn"] = "active"
    """One who joins late is asking, until a manager admits them."""


class Result(Record):
    winner: int | None
    """None if nobody won, as when neither speaker came."""
    points: dict[int, Fraction] = {}
    """By entrant, as the mean of the ballots. A forfeit gives none."""
    forfeit: bool = False


class Room(Record):
    """One pair's debate. What is read from its log is kept here, and outlives the debate."""

    pair: Pair
    debate: str | None = None
    thread: str | None = None
    entries_read: int | None = None
    waiting_for: tuple[int, ...] = ()
    trouble: str = ""
    """Why its debate cannot start or go on."""
    result: Result | None = None
    overruled_to: int | None = None
    """The winner that a manager named. `result` stays as it was."""

    @property
    def is_done(self) -> bool:
        return self.result is not None or self.overruled_to is not None

    @property
    def winner(self) -> int | None:
        if self.overruled_to is not None:
            return self.overruled_to
        return self.result.winner if self.result else None

    @property
    def is_overruled(self) -> bool:
        """False again once a manager has given the win back."""
        return self.winner != (self.result.winner if self.result else None)

    def opponent(self, entrant: int) -> int:
        return self.pair[self.pair[0] == entrant]


class Round(Record):
    topic: str
    rooms: tuple[Room, ...]


class PostedCard(Record):
    """The tournament's message in its channel."""

    round: int = 0
    """It stands below the rooms of this round."""
    message: str | None = None
    previous: str | None = None
    """The message that it replaces."""
    attempted: bool = False
    """With no `message`, it may have been sent all the same."""
    digest: str = ""
    """Of what it is known to show."""


class Tournament(Record):
    id: str
    scope: str
    """A `Scope.key`."""
    number: int = 1
    """Among its channel's tournaments, so that two that are opened at once collide."""
    format: str
    planned_rounds: int
    turn_seconds: float
    words: int | None = None
    server_language: str | None = None
    """When it was opened. It holds where the channel has set no language."""
    entrants: tuple[Entrant, ...] = ()
    rounds: tuple[Round, ...] = ()
    """Those that have started."""
    draw: Round | None = None
    """The next round, until it starts."""
    draws: int = 0
    """Counts the changes to `draw`, so that a manager starts only the one that they saw."""
    ended: bool = False
    """A manager ended it early."""
    card: PostedCard = PostedCard()

    @property
    def phase(self) -> Phase:
        if self.ended:
            return "finished"
        if self.draw:
            return "drawn"
        if not self.rounds:
            return "entry"
        if not all(room.is_done for room in self.rounds[-1].rooms):
            return "debating"
        return "finished" if len(self.rounds) >= self.planned_rounds else "between rounds"

    @property
    def next_round(self) -> int:
        return len(self.rounds) + 1

    @property
    def has_rounds_to_start(self) -> bool:
        return not self.ended and len(self.rounds) < self.planned_rounds

    @property
    def active(self) -> list[Entrant]:
        return [each for each in self.entrants if each.status == "active"]

    @property
    def asking(self) -> list[Entrant]:
        return [each for each in self.entrants if each.status == "asking"]

    def entrant(self, number: int) -> Entrant:
        if number == MODEL:
            return Entrant(number=MODEL, member="", name=_(MODEL_NAME))
        return self.entrants[number - 1]

    def name(self, number: int) -> str:
        entrant = self.entrant(number)
        return entrant.name if entrant.member or number == MODEL else _("A former member")

    def request(self, round: int, room: Room) -> str:
        """The key that starts a room's debate once, and finds it again. It is stored."""
        return f"tournament:{self.id}:{round}:{room.pair[0]}"

    def rooms_of(self, entrant: int) -> Iterator[Room]:
        return (room for each in self.rounds for room in each.rooms if entrant in room.pair)

    def rooms_in(self, round: int) -> tuple[Room, ...]:
        return self.rounds[round - 1].rooms

    def with_rooms(self, round: int, rooms: Iterable[Room]) -> Self:
        changed = self.rounds[round - 1].but(rooms=tuple(rooms))
        return self.but(rounds=(*self.rounds[: round - 1], changed, *self.rounds[round:]))

    def with_entrant(self, entrant: Entrant) -> Self:
        before, after = self.entrants[: entrant.number - 1], self.entrants[entrant.number :]
        return self.but(entrants=(*before, entrant, *after))

    def with_draw(self, draw: Round | None) -> Self:
        return self.but(draw=draw, draws=self.draws + 1)
