"""The page, its login form, and the health check."""

from pathlib import Path
from typing import Literal
from urllib.parse import parse_qs

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hearhear.adapters.web.context import RequestContext, api_token
from hearhear.adapters.web.guard import COOKIE, has_token, login_cookie, same_secret
from hearhear.adapters.web.language import script_messages
from hearhear.adapters.web.views import View
from hearhear.i18n import _, current_locale, pgettext

STATIC = Path(__file__).parent.parent / "static"
_TEMPLATES = Environment(
    loader=FileSystemLoader(STATIC.parent / "templates"), autoescape=True, undefined=StrictUndefined
)
_LOGIN_SECONDS = 30 * 24 * 3600

router = APIRouter()


class Health(View):
    status: Literal["healthy"] = "healthy"
    service: str = "hearhear"
    model_configured: bool
    """The default model has its key and address. It is not called to see whether it answers."""


@router.head("/health", include_in_schema=False)
@router.get("/health", tags=["server"])
async def health(context: RequestContext) -> Health:
    """Needs no token."""
    return Health(model_configured=context.bot.models.configured())


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
async def page(request: Request, context: RequestContext) -> Response:
    if not has_token(request, token := api_token(context.bot)):
        return _login_form()
    return HTMLResponse(
        _html("index.html", signed_in=token is not None, messages=script_messages(current_locale()))
    )


@router.post("/", include_in_schema=False)
async def log_in(request: Request, context: RequestContext) -> Response:
    """The form posts to its own address, whose query may name a debate."""
    entered = RedirectResponse(f"/?{request.url.query}".removesuffix("?"), 303)
    if (token := api_token(context.bot)) is None:
        return entered
    form = parse_qs((await request.body()).decode(errors="replace"))
    if not same_secret(form.get("token", [""])[0].strip(), token):
        return _login_form(refused=True)
    secure = request.headers.get("origin", "").startswith("https:")
    # Lax, so that a link to a debate opens. The guard refuses all else from other sites.
    entered.set_cookie(COOKIE, login_cookie(token), _LOGIN_SECONDS, httponly=True, secure=secure)
    return entered


@router.post("/sign-out", include_in_schema=False)
async def sign_out() -> Response:
    left = RedirectResponse("/", 303)
    left.delete_cookie(COOKIE)
    return left


def _login_form(*, refused: bool = False) -> Response:
    return HTMLResponse(_html("login.html", refused=refused), 401, {"WWW-Authenticate": "Bearer"})


def _html(name: str, **values: object) -> str:
    lang = current_locale().replace("_", "-")
    return _TEMPLATES.get_template(name).render(values, lang=lang, _=_, pgettext=pgettext)
