"""All that happens in a debate is an entry in its append-only log.

Entries are stored. A kind, or a field with a default, may be added; none may be renamed or removed.
"""

from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from hearhear.engine.state.memo import DecisionMemo
from hearhear.engine.state.plan import Side
from hearhear.engine.values import Frozen, Source, Usage

Phase = Literal["before", "after"]


class BaseEntry(Frozen):
    number: int = 0
    """From 1 within the debate; given when the entry is appended."""
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    step: str | None = None
    """The step that it answers, if any. (step, attempt) is unique within a debate."""
    attempt: int = 0
    model: str | None = None
    saw: int = 0
    """The number of the last entry that its writer could see."""
    usage: Usage = Usage()
    """What it cost, with every reply that was thrown away. A halt has that of the failed steps."""


class Announcement(BaseEntry):
    """A notice from the moderator: the topic, or that search is down."""

    kind: Literal["announcement"] = "announcement"
    text: str


class Attachment(Frozen):
    name: str
    text: str


class Speech(BaseEntry):
    """Always public: one that awaits a check is not yet a speech."""

    kind: Literal["speech"] = "speech"
    seat: str
    speaker: str
    side: str | None
    stage: str
    text: str
    member: str | None = None
    sources: tuple[Source, ...] = ()
    """`[1]` in the text is the first."""
    attachment: Attachment | None = None
    validated: bool = False
    """It passed a fact check."""
    memo: DecisionMemo | None = Field(default=None, exclude_if=lambda memo: memo is None)
    """What `text` says, as data, where the speech is a decision memo."""


class Finding(Frozen):
    claim: str
    result: Literal["supported", "false", "unverified"]
    reason: str = ""
    sources: tuple[Source, ...] = ()


class Check(BaseEntry):
    kind: Literal["check"] = "check"
    check: Literal["facts", "protocol"]
    seat: str
    stage: str
    outcome: Literal["passed", "failed", "unavailable"]
    findings: tuple[Finding, ...] = ()
    reason: str = ""


class Score(BaseEntry):
    """One judge's marks from 0 to 100, by the seat that earned each."""

    kind: Literal["score"] = "score"
    seat: str
    round: int
    scores: dict[str, int]
    reason: str = ""
    scale: Literal["leaning", "merit"] = "merit"
    """See `Plan.scale`."""
    demonstration: bool = False


class Quotation(Frozen):
    """Words found in the speech whose entry has the number `speech`."""

    speech: int
    text: str


class Clash(Frozen):
    issue: str
    winner: str
    why: str
    quotations: tuple[Quotation, ...] = ()


class Remark(Frozen):
    """An argument left unanswered, or a fallacy by name; `side` made it."""

    side: str
    text: str
    quotation: Quotation | None = None


class TieBreak(Frozen):
    """How `winner` was put ahead of the other `sides`, with which it was level."""

    sides: tuple[str, ...]
    winner: str
    by: Literal["choice", "points", "coin"]
    """The judge's choice, the summed points of a divided panel, or a coin toss."""
    reason: str = ""


class Ballot(BaseEntry):
    kind: Literal["ballot"] = "ballot"
    seat: str
    ruling: int = 0
    """A panel's ballots share a ruling. A note after the ballot asks for the next one."""
    winner: str
    """A side, or `TIE`."""
    points: dict[str, int | float]
    """By side: summed over the readings, or else over its `speakers` and `replies`."""
    justification: str
    split: bool = False
    """The readings disagreed."""
    readings: tuple[dict[str, int | float], ...] = ()
    criteria: dict[str, dict[str, int]] = {}
    """By side, then by criterion."""
    speakers: dict[str, float] = {}
    """Speaker points by seat, in a format that has them: the mean of the readings."""
    replies: dict[str, float] = {}
    order: tuple[str, ...] = ()
    """The sides, best first, where the ballot may not tie."""
    toss: tuple[str, ...] = ()
    """The sides as the coin favours them, which a divided panel needs too."""
    tie_breaks: tuple[TieBreak, ...] = ()
    clashes: tuple[Clash, ...] = ()
    unanswered: tuple[Remark, ...] = ()
    fallacies: tuple[Remark, ...] = ()
    advice: dict[str, str] = {}
    """By seat."""
    dropped_quotations: int = 0
    verified_quotations: int = 0
    disqualified: tuple[str, ...] = ()
    demonstration: bool = False
    headings: dict[str, str] = {}
    """The ballot's own fixed words, in the debate's language."""


class Abstention(BaseEntry):
    """A judge on a panel failed to give its ballot or score."""

    kind: Literal["abstention"] = "abstention"
    seat: str
    ruling: int = 0
    reason: str


class Note(BaseEntry):
    """A fact that a member added."""

    kind: Literal["note"] = "note"
    member: str
    name: str
    text: str


class Forfeit(BaseEntry):
    kind: Literal["forfeit"] = "forfeit"
    seat: str
    cause: Literal["disqualified", "timeout"]
    reason: str


class TurnCall(BaseEntry):
    """Tells a person that it is their turn to speak, until `deadline`."""

    kind: Literal["summons"] = "summons"
    seat: str
    stage: str
    words: int
    deadline: datetime
    reminder: bool = False


class Poll(BaseEntry):
    """A vote opens."""

    kind: Literal["poll"] = "poll"
    phase: Phase
    closes: datetime


class Tally(BaseEntry):
    """A vote closes."""

    kind: Literal["tally"] = "tally"
    phase: Phase
    votes: dict[str, int]
    incomplete: bool = False
    """The votes could not all be counted, so they decide nothing."""


class Halt(BaseEntry):
    """Nothing is due until the debate is resumed."""

    kind: Literal["halt"] = "halt"
    status: Literal["stopped", "failed"]
    reason: str


class Resumption(BaseEntry):
    kind: Literal["resumption"] = "resumption"


class Draft(BaseEntry):
    """A speech that awaits its checks, or failed one."""

    kind: Literal["draft"] = "draft"
    seat: str
    text: str


class Memo(BaseEntry):
    """A seat's private note: its profile, its strategy or its field."""

    kind: Literal["memo"] = "memo"
    seat: str
    stage: str
    text: str


class Summary(BaseEntry):
    """Stands in for the speeches numbered in `covers`, for a model with no room for them."""

    kind: Literal["summary"] = "summary"
    covers: tuple[int, ...]
    text: str


class Evidence(BaseEntry):
    """What search found for the speakers to cite."""

    kind: Literal["evidence"] = "evidence"
    sources: tuple[Source, ...]


class Casting(BaseEntry):
    """Names made up to suit the topic, by seat."""

    kind: Literal["casting"] = "casting"
    names: dict[str, str]


class Framing(BaseEntry):
    """The topic as opposed claims, and what later steps need to begin. Empty if the call failed."""

    kind: Literal["framing"] = "framing"
    title: str = ""
    language: str = ""
    sides: tuple[Side, ...] = ()
    names: dict[str, str] = {}
    queries: tuple[str, ...] = ()
    field: str = ""


class Floor(BaseEntry):
    """Members may put questions until it `closes`."""

    kind: Literal["floor"] = "floor"
    closes: datetime


class Question(BaseEntry):
    """A member's question from the floor."""

    kind: Literal["question"] = "question"
    member: str
    name: str
    text: str


class Selection(BaseEntry):
    """The floor closes."""

    kind: Literal["selection"] = "selection"
    questions: tuple[int, ...]
    """The entry numbers of those that the sides must answer."""


class Acceptance(BaseEntry):
    """A member who was named as an opponent takes their seat."""

    kind: Literal["acceptance"] = "acceptance"
    seat: str


class Seating(BaseEntry):
    """Members may take seats until it `closes`."""

    kind: Literal["seating"] = "seating"
    closes: datetime


class SeatChoice(BaseEntry):
    """A member takes a seat, in place of any that they had. With no `seat`, they leave."""

    kind: Literal["seat"] = "seat"
    member: str
    name: str
    seat: str


class Lineup(BaseEntry):
    """The seats close, and models fill those that are empty."""

    kind: Literal["lineup"] = "lineup"


class Decision(BaseEntry):
    """The option that the team chose. A later decision supersedes it."""

    kind: Literal["decision"] = "decision"
    member: str
    name: str
    side: str
    reason: str = ""
    owner: str = ""
    owner_member: str = ""
    """Empty where the owner was named and not mentioned."""
    review: datetime | None = None


class Dissent(BaseEntry):
    """A member disagrees with the memo or the decision."""

    kind: Literal["dissent"] = "dissent"
    member: str
    name: str
    text: str


class ReviewReminder(BaseEntry):
    """The review date has come for the decision with that entry number."""

    kind: Literal["review"] = "review"
    decision: int


class Overruling(BaseEntry):
    """A manager names the winner. The ballots stay in the log, and a later overruling prevails."""

    kind: Literal["overruling"] = "overruling"
    winner: str
    reason: str


PRIVATE = frozenset({"draft", "memo", "summary", "evidence", "casting", "framing"})
"""The kinds that the audience never sees."""

Entry = Annotated[
    Announcement
    | Speech
    | Check
    | Score
    | Ballot
    | Abstention
    | Note
    | Forfeit
    | TurnCall
    | Poll
    | Tally
    | Halt
    | Resumption
    | Draft
    | Memo
    | Summary
    | Evidence
    | Casting
    | Framing
    | Acceptance
    | Seating
    | SeatChoice
    | Lineup
    | Floor
    | Question
    | Decision
    | Dissent
    | ReviewReminder
    | Overruling
    | Selection,
    Field(discriminator="kind"),
]
Log = tuple[Entry, ...]


@cache
def _entries() -> TypeAdapter[Entry]:
    return TypeAdapter(Entry)


def read_entry(json: str) -> Entry:
    return _entries().validate_json(json)
