"""The shape of a format file. Its JSON Schema, with these descriptions, is published."""

from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field, StringConstraints

from hearhear.engine.state.options import Rounds, Words
from hearhear.engine.state.plan import CheckName, Scale, Sees, Stance
from hearhear.engine.values import Frozen


def file_key(name: str) -> str:
    """A format, role or persona is the same however its file's name is cased or spaced."""
    return "-".join(name.lower().replace("_", " ").split())


Id = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[a-z][a-z0-9-]{0,29}$")]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
FileName = Annotated[Label, AfterValidator(file_key)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)]


class Table(Frozen):
    model_config = ConfigDict(extra="forbid")


class PersonaTable(Table):
    name: Label
    avatar: Label = Field("🗣️", description="One emoji.")
    voice: Text = Field("", description="How the persona speaks.")


class SideTable(Table):
    id: Id
    label: Label | None = Field(
        None, description="What people read. The default is the id, with a capital."
    )
    stance: Stance | None = Field(None, description="Towards the topic.")
    claim: Text = Field(
        "", description="What the side argues. The default follows from its stance."
    )


class SidesFrom(Table):
    """The sides are named when a debate starts, with `--seats`."""

    kind: Literal["countries", "options"]
    least: Annotated[int, Field(ge=2, le=12)] = 2
    most: Annotated[int, Field(ge=2, le=12)] = 12


class SeatTable(Table):
    id: Id
    side: Id | None = Field(None, description="`pro` and `con` need no [[sides]] table.")
    each_side: bool = Field(False, description="Every side gets a seat like this one.")
    title: Label | None = Field(
        None,
        description="What the other seats call it. The default is its side's label, or its id.",
    )
    role: FileName | None = Field(
        None, description="Its standing instruction: a file in roles/, without `.md`."
    )
    instruction: Text = Field(
        "", description="Its standing instruction, written here in place of `role`."
    )
    persona: FileName | PersonaTable | None = Field(
        None,
        description="A file in personas/, without `.toml`, or a table. Default: any free one.",
    )
    model: str | None = Field(
        None, description="`provider:name`, where the seat should not use the debate's model."
    )


class StepTable(Table):
    stage: Label
    seats: tuple[Id, ...] = Field((), description="Who takes the step, in order. A vote has none.")
    returns: Literal["speech", "ballot", "vote", "memo", "strategy", "profile", "field"] = Field(
        "speech",
        description="A memo, a strategy, a country's profile and an expert's field are private.",
    )
    prompt: FileName | None = Field(
        None, description="What to do: a file in roles/, without `.md`."
    )
    instruction: Text = Field("", description="What to do, written here in place of `prompt`.")
    together: bool = Field(
        False,
        description="The seats write at the same time, without seeing each other's speeches.",
    )
    sees: Sees = Field(
        "all",
        description="Which earlier speeches: all, the other seats', each seat's latest, or none.",
    )
    length: Annotated[float, Field(ge=0.05, le=5)] = Field(
        1, description="Its word limit, as a multiple of the debate's."
    )
    questions: Annotated[int, Field(ge=0, le=10)] = Field(
        0,
        description="The step asks up to this many questions, and the next step answers them. "
        "With a person in either seat, the two take turns, a question at a time.",
    )
    repeat: bool = Field(
        False,
        description="It is taken in each round. The steps that repeat stand next to each other.",
    )
    from_round: Rounds = Field(1, description="The first round of a step that repeats.")
    every: Rounds = Field(1, description="2 makes a step that repeats skip every other round.")
    scored_by: tuple[Id, ...] = Field(
        (), description="Judges who score these speeches while the debate goes on."
    )
    standings: bool = Field(False, description="The seats are told the scores so far.")
    checks: tuple[CheckName, ...] = Field(
        (), description="What a speech must pass before it is posted."
    )
    may_repeat: bool = Field(
        False, description="The speech may be much like an earlier one, as a revision is."
    )
    code: bool = Field(
        False, description="The speech holds code. If it concludes, the code also comes as a file."
    )
    concludes: bool = Field(
        False,
        description="The speech is the result, and is written again after a note.",
    )
    decides: bool = Field(
        False,
        description="The conclusion is a decision memo: structured, traced and weighed in every "
        "order of the sides. The instruction then serves only a model that cannot write one.",
    )


class BallotTable(Table):
    """What the judge marks each side on, in place of the usual four criteria."""

    criteria: Annotated[dict[Id, Text], Field(min_length=1, max_length=8)] = Field(
        description="What each criterion means, by its name."
    )
    lowest: Annotated[int, Field(ge=0, le=99)] = Field(1, description="The lowest mark.")
    highest: Annotated[int, Field(ge=1, le=100)] = Field(10, description="The highest mark.")
    low: Text = Field(description="What a low mark means.")
    middling: Text = Field(description="What a middling mark means.")
    high: Text = Field(description="What a high mark means.")


class SpeakerPointsTable(Table):
    """The judge gives each speaker points. The teams' totals decide, and no ballot is a tie."""

    lowest: Annotated[int, Field(ge=0, le=99)] = Field(description="The lowest mark.")
    highest: Annotated[int, Field(ge=1, le=100)] = Field(description="The highest mark.")
    step: Annotated[float, Field(ge=0.1, le=1)] = Field(
        1, description="The smallest difference between marks, such as 0.5."
    )
    guide: Text = Field(description="What earns points, and what low, average and high ones mean.")
    reply_stage: Text = Field(
        "", description="A stage whose speeches are marked apart, on half the scale."
    )


class Format(Table):
    """A kind of debate for hearhear: its seats, and the steps that they take."""

    name: Label = Field("", description="Always the file's name, without `.toml`.")
    summary: Text = Field("", description="One line for the list of formats.")
    rounds: Rounds = Field(3, description="The default number of rounds.")
    words: Words = Field(150, description="The default word limit of a speech.")
    scale: Scale = Field(
        "merit",
        description="`scored_by` gives a mark for each speaker, or a leaning from against to for.",
    )
    moderator: FileName | PersonaTable = Field(
        "moderator", description="The persona who states the topic."
    )
    sides: Annotated[tuple[SideTable, ...], Field(max_length=12)] = ()
    sides_from: SidesFrom | None = None
    ballot: BallotTable | None = None
    speaker_points: SpeakerPointsTable | None = None
    seats: Annotated[tuple[SeatTable, ...], Field(min_length=1, max_length=50)]
    steps: Annotated[tuple[StepTable, ...], Field(min_length=1, max_length=200)]

    @property
    def repeats(self) -> bool:
        """Whether the number of rounds makes a difference."""
        return any(step.repeat for step in self.steps)

    @property
    def decides(self) -> bool:
        return any(step.decides for step in self.steps)

    @property
    def fixed_sides(self) -> tuple[SideTable, ...]:
        if self.sides or self.sides_from:
            return self.sides
        if not any(seat.side or seat.each_side for seat in self.seats):
            return ()
        return (SideTable(id="pro", stance="for"), SideTable(id="con", stance="against"))

    @property
    def judges(self) -> set[str]:
        """The seats that write a ballot or give scores."""
        balloting = (step.seats for step in self.steps if step.returns == "ballot")
        return set().union(*balloting, *(step.scored_by for step in self.steps))
