"""Starting, finding, stopping and deleting debates."""

from contextlib import aclosing
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse

from hearhear.adapters.web.bodies import NewDebate, Storable
from hearhear.adapters.web.context import (
    Found,
    IdempotencyKey,
    MemberId,
    RequestContext,
    invocation,
)
from hearhear.adapters.web.views import DebateView, View, debate_view
from hearhear.bot.debates.debate_log import ACTIVE
from hearhear.bot.debates.lookup import reads_chat
from hearhear.bot.errors import Conflict
from hearhear.bot.platform.scope import WEB
from hearhear.engine.errors import InputError, Misconfigured
from hearhear.engine.results.strength import Strength
from hearhear.engine.state.due import Status
from hearhear.i18n import _

router = APIRouter(prefix="/api/v1/debates", tags=["debates"])

_LAST_PAGE = 100_000


class Listed(View):
    id: str
    topic: str
    format: str
    status: Status
    created_at: str
    winner: str | None
    """A side, or `tie`."""
    winner_label: str | None
    """What people call the side that won."""
    strength: Strength | None
    """How clear the win was."""
    decided: str | None
    """The option that the team chose."""


class Listing(View):
    debates: list[Listed]
    next_page: int | None
    next_before: int | None


@router.post(
    "",
    response_model=DebateView,
    responses={202: {"model": DebateView, "description": "The debate is under way."}},
)
async def start_debate(
    context: RequestContext,
    body: NewDebate,
    response: Response,
    wait: Annotated[bool, Query(description="False answers 202 at once.")] = True,
    idempotency_key: IdempotencyKey = None,
) -> DebateView | Response:
    """The debate runs to its end whether or not the caller stays."""
    wait = wait and not body.play  # It would be waiting for the caller's own speech.
    # No one can vote in a debate whose id has not been given out.
    options = body.to_options(poll_seconds=0) if wait else body.to_options()
    by = invocation(body.member, body.name, key=idempotency_key or None)
    try:
        debate = await context.bot.start_debate(by, options)
    except Misconfigured as error:
        if body.model or body.judge_models or body.seat_models:
            raise InputError(error.args[0], "model") from None
        raise
    if (debate.topic, debate.plan.options.context) != (options.topic, options.context):
        raise Conflict(_("That Idempotency-Key belongs to another request. Send a new one."))
    if wait:
        async with aclosing(context.follow(debate.id)) as events:
            async for _event in events:
                pass
        debate = await context.find(debate.id)
    location = {"Location": f"{router.prefix}/{debate.id}"}
    if wait and debate.status == "failed":
        return JSONResponse({"detail": debate.halt_reason, "debate_id": debate.id}, 502, location)
    if wait and debate.status in ACTIVE:
        detail = _("The server is stopping. The debate goes on when it is back.")
        return JSONResponse({"detail": detail, "debate_id": debate.id}, 503, location)
    response.status_code = 200 if wait else 202
    response.headers.update(location)
    return debate_view(debate)


@router.get("")
async def list_debates(
    context: RequestContext,
    search: Annotated[
        Storable, Query(max_length=200, description="Words from the topic or the speeches.")
    ] = "",
    page: Annotated[int, Query(ge=1, le=_LAST_PAGE)] = 1,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    decisions: Annotated[bool, Query(description="True lists decisions alone.")] = False,
    before: Annotated[
        int | None, Query(ge=1, lt=2**63, description="An answer's `next_before`.")
    ] = None,
) -> Listing:
    """Newest first. Unlike `page`, `before` keeps its place when debates come and go."""
    archive = context.bot.store.archive
    within = None if reads_chat(context.bot.settings, WEB) else WEB
    ids = await archive.page(
        within, search, limit + 1, (page - 1) * limit, decisions=decisions, before=before
    )
    more = len(ids) > limit
    following = await archive.serial(ids[limit]) if more else None
    return Listing(
        debates=[_listed(record.debate().to_json()) for record in await archive.load(ids[:limit])],
        next_page=page + 1 if more else None,
        next_before=following and following + 1,
    )


@router.get("/{id}")
async def get_debate(
    context: RequestContext, debate: Found, member: MemberId = "web"
) -> DebateView:
    return debate_view(debate, read_only=await context.belongs_to_chat(debate), member=member)


@router.post("/{id}/stop")
async def stop_debate(context: RequestContext, debate: Found) -> DebateView:
    await context.run("stop", id=debate.id)
    return debate_view(await context.find(debate.id))


@router.post("/{id}/retry")
async def retry_debate(context: RequestContext, debate: Found) -> DebateView:
    """Go on with a debate that failed or was stopped."""
    await context.run("retry", id=debate.id)
    return debate_view(await context.find(debate.id))


@router.delete("/{id}", status_code=204)
async def delete_debate(context: RequestContext, debate: Found) -> None:
    await context.run("delete", id=debate.id)


def _listed(debate: dict[str, Any]) -> Listed:
    winner = (debate["verdict"] or {}).get("winner")
    labels = {side["id"]: side["label"] for side in debate["sides"]}
    result = {
        "winner": winner,
        "winner_label": labels.get(winner),
        "strength": (debate["verdict"] or {}).get("strength"),
        "decided": next((each["option"] for each in reversed(debate["decisions"])), None),
    }
    return Listed.model_validate(debate | result)
