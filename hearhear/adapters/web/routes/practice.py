"""Coaching on a debate, and a member's record."""

from typing import Any

from fastapi import APIRouter, Response

from hearhear.adapters.web.bodies import FromMember
from hearhear.adapters.web.context import (
    PLACE,
    Found,
    IdempotencyKey,
    MemberId,
    RequestContext,
    invocation,
)
from hearhear.adapters.web.views import Prose, View, download
from hearhear.bot.platform.scope import Invocation, Member
from hearhear.engine.debate import DebateState
from hearhear.engine.practice.coaching import Coaching
from hearhear.engine.practice.results import Result
from hearhear.render.coaching import coaching_card
from hearhear.render.exports.contents import anchors

router = APIRouter(prefix="/api/v1", tags=["practice"])


class Coached(Prose):
    coaching: dict[str, Any] | None
    """The same as data. Null, with no text, if the member has not asked for any."""


class Record(View):
    won: int
    lost: int
    tied: int
    results: list[Result]
    """Oldest first."""


@router.post("/debates/{id}/coach")
async def coach(
    context: RequestContext, debate: Found, body: FromMember, idempotency_key: IdempotencyKey = None
) -> Coached:
    """Coaching for a member who spoke in the debate. It is written once, and then kept."""
    by = invocation(body.member, body.name)
    await context.run_once(idempotency_key, "coach", by, id=debate.id)
    return await _stored(context, debate, body.member)


@router.get("/debates/{id}/coach")
async def get_coaching(context: RequestContext, debate: Found, member: MemberId = "web") -> Coached:
    """The coaching that the member has had on this debate. It calls no model."""
    return await _stored(context, debate, member)


@router.get("/record")
async def get_record(context: RequestContext, member: MemberId = "web") -> Record:
    """The member's results and marks, in the debates in which they had a seat."""
    return Record(**(await context.run("record", invocation(member))).data)


@router.get("/record.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export_record(context: RequestContext, member: MemberId = "web") -> Response:
    by = Invocation(PLACE, Member(member, ""))  # A manager would be given everyone's.
    return download((await context.run("record", by, csv=True)).files[0])


async def _stored(context: RequestContext, debate: DebateState, member: str) -> Coached:
    if not (body := await context.bot.store.coachings.get(debate.id, member)):
        return Coached.of("", coaching=None)
    coaching = Coaching.model_validate_json(body)
    card = coaching_card(debate, coaching, "", anchors(debate).get)
    text = "\n\n".join(filter(None, [*(each.text for each in card.sections), card.footer]))
    return Coached.of(text, coaching=coaching.model_dump(mode="json"))
