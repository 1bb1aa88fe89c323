"""Turns errors into HTTP responses. None repeats what the request held, which may be a key."""

from collections.abc import Callable
from json import JSONDecodeError
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from hearhear.adapters.web.bodies import CONFIG_NAMES
from hearhear.bot.errors import Conflict, NotAllowed, NotFound, OverLimit
from hearhear.engine.errors import HearhearError, InputError, ModelError, OverBudget
from hearhear.i18n import _


class Problem(BaseModel):
    detail: str


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        401: "The token is missing or wrong.",
        403: "The request is from another site, or may not do this.",
        404: "There is no such debate.",
        409: "The debate is not in a state that allows this.",
        413: "The body is over 2 MB, or a file is over 10 MB.",
        502: "The model failed.",
    }.items()
}

_STATUSES: tuple[tuple[type[HearhearError], int], ...] = (
    (NotFound, 404),
    (NotAllowed, 403),
    (Conflict, 409),
    (OverLimit, 429),
    (OverBudget, 429),
    (ModelError, 502),
)

# Where the engine's name for an option is not the request's.
_PLACES = {name: ["config", there] for name, there in CONFIG_NAMES.items()} | {"humans": ["play"]}


def add_error_handlers(app: FastAPI, redact: Callable[[str], str]) -> None:
    def fault(place: list[Any], message: str, kind: str) -> dict[str, Any]:
        # A field's name is the caller's text too, and may be half of a surrogate pair.
        place = [_shown(part) if isinstance(part, str) else part for part in place]
        return {"loc": place, "msg": redact(_shown(message, 1000)), "type": kind}

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        faults = [
            fault(each["loc"], each["msg"], each["type"]) | _limit(each.get("ctx", {}))
            for each in error.errors()[:20]
        ]
        if isinstance(error.body, bytes):
            faults = [
                fault(["body"], _("Send JSON, as Content-Type: application/json."), "json_type")
            ]
        elif isinstance(cause := error.__cause__, JSONDecodeError):
            message = _("The body is not JSON. {cause}.", cause=str(cause))
            faults = [fault(["body"], message, "json_invalid")]
        return JSONResponse({"detail": faults}, 422)

    @app.exception_handler(400)
    async def undecodable(request: Request, error: Exception) -> JSONResponse:
        faults = [
            fault(["body"], _("The body cannot be read. Send JSON in UTF-8."), "json_invalid")
        ]
        return JSONResponse({"detail": faults}, 422)

    @app.exception_handler(HearhearError)
    async def refused(request: Request, error: HearhearError) -> JSONResponse:
        status = next((code for kind, code in _STATUSES if isinstance(error, kind)), None)
        if status is None and isinstance(error, InputError):
            field = _PLACES.get(error.field, [error.field]) if error.field else []
            place = ["query" if request.method == "GET" else "body", *field]
            return JSONResponse({"detail": [fault(place, error.translated(), "value_error")]}, 422)
        return JSONResponse({"detail": redact(error.translated())}, status or 503)

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": _("Something went wrong. The server's log has more.")}, 500)


def _limit(context: dict[str, Any]) -> dict[str, Any]:
    """The bound that was crossed, for a client that words the fault itself."""
    bounds = [context[name] for name in ("max_length", "le", "ge") if name in context]
    return {"limit": bounds[0]} if bounds else {}


def _shown(text: str, limit: int = 60) -> str:
    return text[:limit].encode(errors="replace").decode()
