"""The HTTP routes for Slack and browsers: `/events`, `/install` and `/oauth_redirect`."""

import logging

import aiohttp
from slack_bolt.adapter.starlette.async_handler import to_async_bolt_request, to_starlette_response
from slack_sdk.signature import SignatureVerifier
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from hearhear.adapters.slack.connection import ServingPlatform
from hearhear.adapters.slack.platform import PLATFORM
from hearhear.adapters.slack.setup.oauth import install_flow
from hearhear.bot.app import Bot
from hearhear.engine.errors import HearhearError

MAX_BODY = 2_000_000

logger = logging.getLogger(__name__)


def http_app(bot: Bot) -> Starlette:
    secret = bot.settings.slack_signing_secret
    verifier = SignatureVerifier(secret.get_secret_value() if secret else "")

    def serving() -> ServingPlatform:
        platform = bot.services.platforms.get(PLATFORM)
        if not isinstance(platform, ServingPlatform):
            raise HTTPException(503, "hearhear is starting. Try again in a moment.")
        return platform

    async def events(request: Request) -> Response:
        body = await _bounded_body(request)
        if b"ssl_check=1" in body.split(b"&"):  # Slack tests the certificate, and may not sign.
            return Response()
        # Bolt checks as well, but only after it has parsed the body.
        if not verifier.is_valid_request(body, request.headers):
            raise HTTPException(401, "The request is not signed by Slack.")
        app = serving().listeners.app
        return to_starlette_response(await app.async_dispatch(to_async_bolt_request(request, body)))

    async def install(request: Request) -> Response:
        api = serving().api
        if api.installations is None:
            raise HTTPException(404, "Installing by OAuth is off. Set SLACK_CLIENT_ID.")
        flow = install_flow(bot, api, api.installations)
        returning = request.url.path.endswith("/oauth_redirect")
        step = flow.handle_callback if returning else flow.handle_installation
        try:
            return to_starlette_response(await step(to_async_bolt_request(request, b"")))
        except (HearhearError, aiohttp.ClientError, TimeoutError) as error:
            logger.warning("An install failed: %s", error)
            raise HTTPException(502, "The install did not finish. Please start it again.") from None

    pages = [Route(path, install) for path in ("/install", "/oauth_redirect")]
    return Starlette(routes=[Route("/events", events, methods=["POST"]), *pages])


async def _bounded_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise HTTPException(413, f"A request may have at most {MAX_BODY:,} bytes.")
    return bytes(body)
