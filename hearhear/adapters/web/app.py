"""Builds the FastAPI app from its routes, behind the access guard."""

import asyncio
from collections.abc import Mapping
from importlib.metadata import version

from fastapi import Depends
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from hearhear.adapters.web import errors
from hearhear.adapters.web.context import api_token
from hearhear.adapters.web.guard import Guard
from hearhear.adapters.web.language import in_requested_language
from hearhear.adapters.web.repeats import Repeats
from hearhear.adapters.web.routes import (
    audience,
    chat,
    debates,
    files,
    models,
    page,
    practice,
    reading,
)
from hearhear.bot.app import Bot


def create_app(bot: Bot, mounts: Mapping[str, ASGIApp], closing: asyncio.Event) -> ASGIApp:
    """Setting `closing` ends the requests that are waiting on a debate."""
    app = FastAPIOffline(
        title="hearhear",
        summary="AI personas debate a topic before a fair judge.",
        version=version("hearhear"),
        generate_unique_id_function=lambda route: route.name,
        # Some clients send JSON with no Content-Type. The guard is what keeps other sites out.
        strict_content_type=False,
    )
    app.state.bot, app.state.closing, app.state.repeats = bot, closing, Repeats()
    errors.add_error_handlers(app, bot.models.redact)
    token = api_token(bot)
    # The guard checks the token. This only gives /docs its Authorize button.
    documented = [Depends(HTTPBearer(auto_error=False))] if token else []
    for routes in (debates, reading, audience, chat, files, practice, models):
        app.include_router(routes.router, dependencies=documented, responses=errors.RESPONSES)
    app.include_router(page.router)
    app.mount("/static", StaticFiles(directory=page.STATIC))
    for path, mounted in mounts.items():
        app.mount(path, mounted)
    return in_requested_language(Guard(app, token, mounts))
