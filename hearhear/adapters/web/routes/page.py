"""The page, its door, and the health check."""

from pathlib import Path
from typing import Literal
from urllib.parse import parse_qs

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from hearhear.adapters.web.context import RequestContext, api_token
from hearhear.adapters.web.guard import COOKIE, browser_pass, has_token, same
from hearhear.adapters.web.views import View

STATIC = Path(__file__).parent.parent / "static"
_PASS_SECONDS = 30 * 24 * 3600

router = APIRouter()


class Health(View):
    status: Literal["healthy"] = "healthy"
    service: str = "hearhear"
    model_configured: bool
    """The default model has its key and address. It is not called to see whether it answers."""


@router.head("/health", include_in_schema=False)
@router.get("/health", tags=["server"])
async def health(visit: RequestContext) -> Health:
    """Needs no token."""
    return Health(model_configured=visit.bot.models.configured())


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
async def page(request: Request, visit: RequestContext) -> Response:
    if not has_token(request, api_token(visit.bot)):
        return _door()
    return HTMLResponse((STATIC / "index.html").read_bytes())


@router.post("/", include_in_schema=False)
async def log_in(request: Request, visit: RequestContext) -> Response:
    """The form posts to its own address, whose query may name a debate."""
    entered = RedirectResponse(f"/?{request.url.query}".removesuffix("?"), 303)
    if (token := api_token(visit.bot)) is None:
        return entered
    form = parse_qs((await request.body()).decode(errors="replace"))
    if not same(form.get("token", [""])[0].strip(), token):
        return _door("That is not the token.")
    secure = request.headers.get("origin", "").startswith("https:")
    # Lax, so that a link to a debate opens. The guard refuses all else from other sites.
    entered.set_cookie(COOKIE, browser_pass(token), _PASS_SECONDS, httponly=True, secure=secure)
    return entered


def _door(error: str = "") -> Response:
    form = (STATIC / "login.html").read_text("utf-8").replace("<!-- error -->", error)
    return HTMLResponse(form, 401, {"WWW-Authenticate": "Bearer"})
