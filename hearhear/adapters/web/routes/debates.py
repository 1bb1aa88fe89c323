"""Starting, finding, stopping and deleting debates."""

from contextlib import aclosing
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import JSONResponse

from hearhear.adapters.web.bodies import NewDebate, Storable
from hearhear.adapters.web.context import Found, RequestContext, invocation
from hearhear.adapters.web.views import DebateView, View, debate_view
from hearhear.bot.debates.debate_log import ACTIVE
from hearhear.bot.errors import Conflict
from hearhear.engine.errors import InputError, Misconfigured
from hearhear.engine.state.due import Status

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


class Listing(View):
    debates: list[Listed]
    next_page: int | None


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
    idempotency_key: Annotated[
        Storable | None, Header(max_length=200, description="The same key gives the same debate.")
    ] = None,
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
            raise InputError(str(error), "model") from None
        raise
    if (debate.topic, debate.plan.options.context) != (options.topic, options.context):
        raise Conflict("That Idempotency-Key belongs to another debate. Send a new one.")
    if wait:
        async with aclosing(context.follow(debate.id)) as events:
            async for _ in events:
                pass
        debate = await context.find(debate.id)
    location = {"Location": f"{router.prefix}/{debate.id}"}
    if wait and debate.status == "failed":
        return JSONResponse({"detail": debate.halt_reason, "debate_id": debate.id}, 502, location)
    if wait and debate.status in ACTIVE:
        detail = "The server is stopping. The debate goes on when it is back."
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
) -> Listing:
    """Newest first."""
    history = partial(context.run, "history", None, search=search, decisions=decisions)
    found = (await history(page=page, size=limit)).data
    more, following = len(found) == limit, page * limit + 1
    if more and following <= _LAST_PAGE:
        more = bool((await history(page=following, size=1)).data)
    return Listing(debates=[_listed(each) for each in found], next_page=page + 1 if more else None)


@router.get("/{id}")
async def get_debate(context: RequestContext, debate: Found) -> DebateView:
    return debate_view(debate, read_only=await context.belongs_to_chat(debate))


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
    return Listed.model_validate(debate | {"winner": winner, "winner_label": labels.get(winner)})
