"""A plan: the seats, every step and the prompts of one debate, frozen at its start.

Plans are stored. A field may be added, with a default; none may be renamed or removed.
"""

from typing import Literal

from pydantic import Field

from hearhear.engine.state.options import Human, Options
from hearhear.engine.values import Frozen, Persona
from hearhear.i18n import pgettext

TIE = "tie"
FLOOR_ANSWERS = "answers to the floor"

Returns = Literal[
    "speech", "ballot", "score", "memo", "strategy", "profile", "field",
    "floor", "questions", "framing", "acceptance", "seating", "lineup",
    "announcement", "casting", "evidence", "poll", "tally",
]  # fmt: skip
UNSPOKEN = frozenset({"memo", "strategy", "profile", "field"})
"""What a seat keeps to itself. No other seat waits for it."""
Sees = Literal["all", "others", "latest", "nothing"]
CheckName = Literal["facts", "protocol"]
DecidedBy = Literal["ballot", "swing", "scores", "none"]
Scale = Literal["leaning", "merit"]
Stance = Literal["for", "against"]


class Side(Frozen):
    id: str
    label: str
    """For people: "Pro", "France"."""
    claim: str
    """What the side argues, as a plain statement."""
    stance: Stance | None = None
    """Towards the topic. Countries and options have none."""
    country: str | None = None
    """ISO 3166-1 alpha-2."""
    english_label: str = Field(default="", exclude_if=lambda label: not label)
    """Only where `label` is a translation."""


class Seat(Frozen):
    id: str
    role: str
    """Its prompt, by name in `Plan.prompts`."""
    persona: Persona
    model: str
    side: str | None = None
    human: Human | None = None
    title: str = ""
    """What prompts call it, in place of a name: "Pro", "Prime Minister", "France"."""
    named: bool = False
    """Its name was chosen, so none is generated."""

    @property
    def shown_title(self) -> str:
        """It may be made of a seat's own and its side's, as in "Second speaker, Proposition"."""
        parts = self.title.split(", ")
        return ", ".join(pgettext("side", pgettext("seat", part)) for part in parts)


class Step(Frozen):
    id: str
    seat: str
    """Empty for the moderator's steps."""
    stage: str
    returns: Returns = "speech"
    prompt: str = ""
    """The seat's instruction, by name in `Plan.prompts`."""
    round: int = 0
    group: int = 0
    """Steps in one group are written at the same time, and posted in order."""
    words: int = 0
    needs: tuple[str, ...] = ()
    """The steps that must be over before it starts."""
    about: tuple[str, ...] = ()
    """The speeches that a score marks."""
    examines: bool = False
    """It asks or answers questions, and so is no speech in the usual manner."""
    answers: str = ""
    """The step whose questions it answers."""
    sees: Sees = "all"
    standings: bool = False
    """It is told every judge's scores so far."""
    checks: tuple[CheckName, ...] = ()
    may_repeat: bool = False
    code: bool = False
    concludes: bool = False
    """It gives the debate's result, and gives it again after a member's note."""
    decides: bool = False
    """Its speech is a decision memo."""
    seconds: float = 0
    """How long a poll stays open."""
    ruling: int = 0
    """Above 0 only in what `due` returns, for a step that is taken again."""


class Rubric(Frozen):
    """What a judge marks each side on. The defaults are explained in roles/judge/marks.md."""

    criteria: dict[str, str] = dict.fromkeys(("argument", "evidence", "rebuttal", "clarity"), "")
    """What each criterion means, by its name."""
    lowest: int = 1
    highest: int = 10
    low: str = ""
    middling: str = ""
    high: str = ""


class SpeakerScale(Frozen):
    """The points that a judge gives each speaker, in place of marks on a rubric."""

    lowest: int
    highest: int
    step: float
    guide: str
    reply_stage: str = ""
    """Its speeches are marked apart, on half the scale."""


class Plan(Frozen):
    options: Options
    format: str
    sides: tuple[Side, ...]
    seats: tuple[Seat, ...]
    steps: tuple[Step, ...]
    prompts: dict[str, str]
    notice: str = ""
    """What to tell people about the model before the debate starts."""
    moderator: Persona = Persona(name="Moderator", avatar="🎙️")
    votable: bool = True
    decided_by: DecidedBy = "ballot"
    scale: Scale = "merit"
    """A score says how good a seat was, or leans from 0 (against the topic) to 100 (for it)."""
    rounds: int = 1
    words: int = 150
    model: str = ""
    """Does the work that is no seat's: summaries, search queries and names."""
    checker: str = ""
    """The model that checks speeches."""
    rubric: Rubric = Rubric()
    speaker_scale: SpeakerScale | None = None
    version: int = 1
    """A plan of version 1 keeps the layout of the ballot that it was first shown with."""
    title: str = ""
    """A short form of the topic. This and the next are filled in by `framing.framed`."""
    topic_language: str = ""

    @property
    def topic(self) -> str:
        return self.options.topic

    @property
    def language(self) -> str | None:
        """The one chosen, else the topic's, where that is known."""
        return self.options.language or self.topic_language or None

    @property
    def audience_language(self) -> str:
        """Of what the bot itself says in this debate."""
        return self.language or self.options.fallback_language

    @property
    def decides(self) -> bool:
        """Whether it ends in a decision memo, on which people then decide."""
        return any(step.decides for step in self.steps)

    @property
    def no_ties(self) -> bool:
        return self.options.no_ties or self.speaker_scale is not None

    @property
    def takes_reactions(self) -> bool:
        return self.votable and not self.decides

    def seat(self, id: str) -> Seat:
        return next(seat for seat in self.seats if seat.id == id)

    def side(self, id: str) -> Side:
        return next(side for side in self.sides if side.id == id)
