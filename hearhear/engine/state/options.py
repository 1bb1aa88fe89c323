"""What a person may choose about a debate, with its limits."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from hearhear.engine.values import Frozen

MAX_TOPIC = 1_000
MAX_CONTEXT = 200_000
MAX_SPEECH = 12_000
HUMAN_AVATAR = "🙋"

Topic = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TOPIC)]
Context = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_CONTEXT)]
Language = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Rounds = Annotated[int, Field(ge=1, le=10)]
Words = Annotated[int, Field(ge=50, le=1200)]
Temperature = Annotated[float, Field(ge=0, le=2, allow_inf_nan=False)]
Retries = Annotated[int, Field(ge=0, le=5)]
Seconds = Annotated[float, Field(ge=0, le=366 * 24 * 3600, allow_inf_nan=False)]
FloorSeconds = Annotated[int, Field(ge=0, le=3600)]
Mean = Literal["arithmetic", "geometric"]
Difficulty = Literal["novice", "club", "champion"]


class Human(Frozen):
    """A person in a seat. With no `member`, the seat goes to whoever speaks in it first."""

    member: str | None
    name: str
    invited: bool = False
    """Someone else named them, so they must accept first."""


class ExtraSeat(Frozen):
    """A debater or judge added to those of the format."""

    role: Literal["debater", "judge"]
    name: Name
    side: str | None = None
    voice: str = ""
    model: str | None = None


class Excerpt(Frozen):
    """A message from chat that is part of the context, with its files' text."""

    member: str
    name: str
    text: str
    url: str | None = None

    @property
    def passage(self) -> str:
        """As it stands in the context."""
        return f"{self.name}: {self.text}"


class Options(Frozen):
    """None leaves the choice to the format, or to the default model."""

    model_config = ConfigDict(extra="forbid")

    topic: Topic
    context: Context = ""
    excerpts: tuple[Excerpt, ...] = ()
    """Kept only for a decision, whose figures link to them."""
    source_thread: str | None = None
    """The thread in chat that a decision was drawn from, which is told where to find it."""
    format: str = "standard"
    rounds: Rounds | None = None
    language: Language | None = None
    fallback_language: str = ""
    """The server's. The bot's own words are in it until the debate's language is known."""
    style: Name | None = None
    """A file in roles/styles/."""
    difficulty: Difficulty | None = None
    """How the models that oppose a person argue. With no person seated, how all debaters do."""
    words: Words | None = None
    strict_words: bool = False
    """The word limits bind people too."""
    no_ties: bool = False
    """The ballot names a winner even where the points are level."""
    temperature: Temperature | None = None
    judge: bool = True
    model: str | None = None
    judge_models: tuple[str, ...] = ()
    """More than one makes a panel."""
    seat_models: dict[str, str] = {}
    """By seat id."""
    names: dict[str, Name] = {}
    """By seat id."""
    generate_names: bool = False
    cast: int | None = None
    """Which line-up of the roster speaks. The bot counts it up with each debate in a channel."""
    swap_sides: bool = False
    """A rematch: the sides exchange their personas and models."""
    seats: tuple[Name, ...] = ()
    """The countries of a summit, the options of a decision, or the names of two sides."""
    extra_seats: tuple[ExtraSeat, ...] = ()
    humans: dict[str, Human] = {}
    """By side, for all of its seats, or by seat."""
    open_seats: bool = False
    """Members take seats by button before it begins, and models fill the rest."""
    turn_seconds: Seconds = 3600
    """How long a human seat may keep the debate waiting. A reminder comes half-way."""
    fact_check: bool = False
    fact_check_retries: Retries = 2
    search: bool = False
    mean: Mean = "arithmetic"
    poll_seconds: Seconds = 0
    """How long each vote that the format calls stays open."""
    voting_window: Seconds = 0
    """Seconds for which the ballot is held back, so that members vote first."""
    floor: FloorSeconds = 0
    """Seconds in which members may put questions, before the closings."""
    spoilers: bool = False
    """The channel is told who won."""

    @property
    def audience_language(self) -> str:
        """Until the topic's own language is known."""
        return self.language or self.fallback_language
