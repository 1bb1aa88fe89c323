"""Reading one debate: its messages, log, ballot, export and event stream."""

import json
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response
from sse_starlette import EventSourceResponse, ServerSentEvent

from hearhear.adapters.web.context import Found, RequestContext
from hearhear.adapters.web.views import (
    Message,
    Prose,
    View,
    download,
    entry_html,
    entry_json,
    messages,
)
from hearhear.bot.debates.previews import SpeechPreview
from hearhear.bot.errors import NotFound
from hearhear.engine.debate import DebateState
from hearhear.engine.results.headings import headings
from hearhear.engine.results.verdict import Verdict
from hearhear.engine.state.casting import persona
from hearhear.engine.state.log import Abstention, Ballot, Check
from hearhear.engine.state.order import running_order
from hearhear.i18n import _
from hearhear.render import ballot_text
from hearhear.render.exports import MEDIA_TYPES, Kind
from hearhear.render.exports.contents import anchors
from hearhear.render.exports.rendering import to_html, to_plain

router = APIRouter(prefix="/api/v1/debates/{id}", tags=["debates"])


class Messages(View):
    debate_id: str
    messages: list[Message]


class FactChecks(View):
    debate_id: str
    fact_checks: list[dict[str, Any]]
    """Each has `seat`, `stage`, `outcome`, `reason` and `findings`."""


class Logs(View):
    debate_id: str
    logs: list[dict[str, Any]]
    """Each has `kind`, `number`, `at`, `model` and `usage`, and the fields of its kind."""


class BallotView(Prose):
    result: str
    """Plain text, such as "Winner: Pro"."""
    detail: str
    """Plain text: the points and the margin."""
    reasons_html: str
    """The rest of `html`. A quotation's link has the quoted words as its `title`."""
    headings: dict[str, str]
    """The ballot's labels, such as a criterion's, by their keys."""
    verdict: dict[str, Any]
    """The same as data."""


class LatestBallot(BallotView):
    earlier: list[BallotView]
    """The rulings from before each note, oldest first."""


@router.get("/messages")
async def get_messages(debate: Found) -> Messages:
    return Messages(debate_id=debate.id, messages=messages(debate))


@router.get("/fact-checks")
async def get_fact_checks(debate: Found) -> FactChecks:
    checks = [each for each in debate.log if isinstance(each, Check) and each.check == "facts"]
    return FactChecks(debate_id=debate.id, fact_checks=[entry_json(check) for check in checks])


@router.get("/logs")
async def get_logs(debate: Found) -> Logs:
    """All that the audience saw, in order. Seats' private notes are left out."""
    entries = running_order(debate.plan, debate.log)
    return Logs(debate_id=debate.id, logs=[entry_json(entry) for entry in entries])


@router.get("/ballot")
async def get_ballot(debate: Found) -> LatestBallot:
    """The whole ballot, for reading. Its quotations link to `#speech-1`, `#speech-2` and so on."""
    if debate.verdict is None:
        raise NotFound(_("This debate has no ballot."))
    rulings = sorted({ballot.ruling for ballot in debate.verdict.earlier})
    earlier = (_at_ruling(debate, ruling) for ruling in rulings)
    return LatestBallot(
        **dict(_ballot_view(debate, debate.verdict)),
        earlier=[_ballot_view(then, then.verdict) for then in earlier if then.verdict],
    )


def _at_ruling(debate: DebateState, ruling: int) -> DebateState:
    log = (e for e in debate.log if not isinstance(e, Ballot | Abstention) or e.ruling <= ruling)
    return debate.model_copy(update={"log": tuple(log)})


def _ballot_view(debate: DebateState, verdict: Verdict) -> BallotView:
    link = anchors(debate).get
    result, detail, reasons = ballot_text.parts(debate, verdict, link)
    return BallotView.of(
        ballot_text.full(debate, link),
        result=to_plain(result),
        detail=to_plain(detail),
        reasons_html=to_html(reasons),
        headings=headings(next(iter(verdict.ballots), None)),
        verdict=verdict.to_json(),
    )


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
async def export(
    context: RequestContext, debate: Found, kind: Annotated[Kind, Query(alias="as")] = "md"
) -> Response:
    [file] = (await context.run("export", id=debate.id, kind=kind)).files
    return download(file)


@router.get(
    "/events", response_class=Response, responses={200: {"content": {"text/event-stream": {}}}}
)
async def follow_events(
    context: RequestContext,
    debate: Found,
    after: Annotated[int, Query(ge=0, description="Stands in for `Last-Event-ID`.")] = 0,
    last_event_id: Annotated[int | None, Header(ge=0)] = None,
) -> Response:
    """Server-sent events: the entries of `/logs` by their kinds, `partial`, and at last `end`."""
    known = len(running_order(debate.plan, debate.log))
    position = min(after if last_event_id is None else last_event_id, known)
    return EventSourceResponse(_events(context, debate, position))


async def _events(
    context: RequestContext, debate: DebateState, position: int
) -> AsyncIterator[ServerSentEvent]:
    try:
        async with aclosing(context.follow(debate.id, position)) as events:
            async for event in events:
                if isinstance(event, SpeechPreview):
                    yield _event("partial", _partial_json(debate, event))
                    continue
                if event.number > len(debate.log):
                    debate = await context.find(debate.id)
                position += 1
                data = entry_json(event) | {"html": entry_html(debate, event)}
                yield _event(event.kind, data, position)
        if not context.closing.is_set():  # Otherwise there is no `end`, and the client comes back.
            debate = await context.find(debate.id)
            yield _event(
                "end", {"status": debate.status, "reason": debate.halt_reason, "position": position}
            )
    except NotFound:
        yield _event("end", {"status": "stopped", "reason": _("The debate was deleted.")})


def _partial_json(debate: DebateState, partial: SpeechPreview) -> dict[str, str]:
    return {
        "step": partial.step,
        "seat": partial.seat,
        "speaker": persona(debate.plan, debate.log, partial.seat).name,
        "stage": partial.stage,
        "text": partial.text,
    }


def _event(name: str, data: dict[str, Any], id: int | None = None) -> ServerSentEvent:
    return ServerSentEvent(json.dumps(data), event=name, id=None if id is None else str(id))
