"""A plan: the seats, every step and the prompts of one debate, frozen at its start.

Plans are stored. A field may be added, with a default; none may be renamed or removed.
"""

from typing import Literal

from hearhear.engine.options import Human, Options
from hearhear.engine.values import Frozen, Persona

TIE = "tie"


class Side(Frozen):
    id: str
    label: str
    """For people: "Pro", "France"."""
    claim: str
    """What the side argues, as a plain statement."""


class Seat(Frozen):
    id: str
    role: str
    """Its prompt, by name in `Plan.prompts`."""
    persona: Persona
    model: str
    side: str | None = None
    human: Human | None = None


class Step(Frozen):
    id: str
    seat: str
    stage: str
    returns: Literal["speech", "ballot"] = "speech"
    prompt: str = ""
    """The seat's instruction, by name in `Plan.prompts`."""
    round: int = 0
    group: int = 0
    """Steps in one group are written at the same time, and posted in order."""
    words: int = 0


class Plan(Frozen):
    options: Options
    format: str
    sides: tuple[Side, ...]
    seats: tuple[Seat, ...]
    steps: tuple[Step, ...]
    prompts: dict[str, str]
    notice: str = ""
    """What to tell people about the model before the debate starts."""

    @property
    def topic(self) -> str:
        return self.options.topic

    def seat(self, id: str) -> Seat:
        return next(seat for seat in self.seats if seat.id == id)

    def side(self, id: str) -> Side:
        return next(side for side in self.sides if side.id == id)
