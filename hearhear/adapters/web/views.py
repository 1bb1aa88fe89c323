"""The API's response bodies. Keys may be added, never renamed or removed."""

from typing import Any, Self

from fastapi import Response
from pydantic import BaseModel, ConfigDict

from hearhear.adapters.web.bodies import TOPICS_LANGUAGE, DebateConfig
from hearhear.bot.commands.play.vote import open_phase
from hearhear.engine.debate import DebateState, Votes
from hearhear.engine.planning.sides import title_of
from hearhear.engine.results.scores import RunningScore
from hearhear.engine.state.due import Status
from hearhear.engine.state.human_turns import awaited, holder
from hearhear.engine.state.log import Ballot, Entry, Phase, Speech
from hearhear.engine.state.order import running_order
from hearhear.render.exports.rendering import to_html, verbatim_html
from hearhear.render.messages import File
from hearhear.render.narration import narrate


class View(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Message(View):
    speaker: str
    """The side, such as `pro` or `con`, or the id of a seat that has none."""
    content: str
    validated: bool
    """It passed a fact check."""
    stage: str


class JudgeVerdict(View):
    winner: str
    """A side, or `tie`."""
    justification: str


class DebateView(View):
    """It also has every key of the JSON export: `id`, `seats`, `speeches`, `verdict` and so on."""

    model_config = ConfigDict(extra="allow")

    debate_id: str
    topic: str
    context: str
    config: DebateConfig
    messages: list[Message]
    judge_verdict: JudgeVerdict | None
    status: Status
    votes: Votes
    voting: Phase | None
    """The vote in which a member would take part now."""
    awaiting: dict[str, Any] | None
    """The call for a person's speech: `seat`, `stage`, `words` and `deadline`."""
    running_score: RunningScore | None
    planned_speeches: int
    last_event_id: int
    notice: str
    """What people should know about the model."""
    read_only: bool
    """It belongs to a chat channel."""
    your_seats: list[str]
    """The seats that are held by the `member` who asked for it with a GET."""
    claims: dict[str, str]
    """By side, for showing. A stock claim is translated."""
    seat_titles: dict[str, str]
    """By seat id, such as `Judge`."""
    decides: bool
    """It ends in a decision memo."""


class Prose(View):
    text: str
    """Markdown."""
    html: str
    """The same, safe to put in a page."""

    @classmethod
    def of(cls, text: str, **more: Any) -> Self:
        return cls(text=text, html=to_html(text), **more)


def debate_view(debate: DebateState, *, read_only: bool = False, member: str = "") -> DebateView:
    plan, options, verdict = debate.plan, debate.plan.options, debate.verdict
    turn = awaited(plan, debate.log)
    config = DebateConfig.model_construct(
        max_fact_check_retries=options.fact_check_retries,
        max_argument_words=plan.words,
        language=options.language or TOPICS_LANGUAGE,
        include_fact_checks=options.fact_check,
        judge_enabled=options.judge,
    )
    return DebateView(
        **debate.to_json(),
        debate_id=debate.id,
        config=config,
        messages=messages(debate),
        judge_verdict=JudgeVerdict(**dict(verdict)) if verdict else None,
        voting=open_phase(debate) if plan.takes_reactions else None,
        awaiting=entry_json(turn) if turn else None,
        planned_speeches=sum(step.returns == "speech" for step in plan.steps),
        last_event_id=len(running_order(plan, debate.log)),
        notice=plan.notice,
        read_only=read_only,
        your_seats=[seat.id for seat in plan.seats if holder(plan, debate.log, seat) == member],
        claims={side.id: debate.shown_claim(side) for side in plan.sides},
        seat_titles={seat.id: seat.title or title_of(seat.id) for seat in plan.seats},
        decides=plan.decides,
    )


def messages(debate: DebateState) -> list[Message]:
    return [
        Message(
            speaker=speech.side or speech.seat,
            content=speech.text,
            validated=speech.validated,
            stage=speech.stage,
        )
        for speech in debate.speeches
    ]


def entry_json(entry: Entry) -> dict[str, Any]:
    return entry.model_dump(mode="json", exclude={"member", "owner_member", "saw", "attempt"})


def entry_html(debate: DebateState, entry: Entry) -> str:
    if isinstance(entry, Ballot):
        return ""
    if isinstance(entry, Speech) and debate.plan.seat(entry.seat).human:
        return verbatim_html(entry.text)
    return to_html(entry.text if isinstance(entry, Speech) else narrate(debate, entry) or "")


def download(file: File) -> Response:
    disposition = f'attachment; filename="{file.name}"'
    return Response(file.content, 200, {"Content-Disposition": disposition}, file.media_type)
