"""Middleware that checks each request's token, origin and size, and adds security headers."""

import hmac
from collections.abc import Collection
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hearhear.i18n import _
from hearhear.transcripts.documents import MAX_BYTES

MAX_BODY = 2_000_000
UPLOADS = "/api/v1/files"
"""Routes under it take a file as their body."""
COOKIE = "hearhear_pass"

# They hold nothing of any debate. `/` shows a stranger only the form that asks for the token.
_NO_TOKEN = ("/", "/sign-out", "/openapi.json", "/docs", "/redoc")
_NO_TOKEN_UNDER = ("/static/", "/static-offline-docs/")

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
# Swagger UI and ReDoc start from inline scripts; they still load nothing from elsewhere.
_DOCS_POLICY = "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'"


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def login_cookie(token: str) -> str:
    """What a browser keeps in place of the token."""
    return hmac.new(token.encode(), b"browser", "sha256").hexdigest()


def same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def has_token(request: Request, token: str | None) -> bool:
    if token is None:
        return True
    scheme, given = request.headers.get("authorization", "").partition(" ")[::2]
    if scheme.lower() == "bearer":
        return same_secret(given.strip(), token)
    return same_secret(request.cookies.get(COOKIE, ""), login_cookie(token))


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, mounts: Collection[str]) -> None:
        self._app = app
        self._token = token
        self._mounts = tuple(f"{path.rstrip('/')}/" for path in mounts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, path = Request(scope, receive), scope["path"]
        mounted = path.startswith(self._mounts)
        if not mounted:
            send = _with_headers(send, _DOCS_POLICY if path in ("/docs", "/redoc") else _POLICY)
        refusal = None if mounted or path == "/health" else self._refusal(request)
        if refusal is not None:
            return await refusal(scope, receive, send)
        limit = MAX_BYTES if path.startswith(UPLOADS) else MAX_BODY
        try:
            body = await _read_body(request, limit)
        except ClientDisconnect:
            return None
        if body is None:
            too_large = _refuse(
                413, _("A request may hold at most {size} MB.", size=limit // 10**6)
            )
            return await too_large(scope, receive, send)
        return await self._app(scope, _replaying(body, receive), send)

    def _refusal(self, request: Request) -> Response | None:
        if self._token is None and not _is_local(request):
            return _refuse(
                403,
                _(
                    "This server answers only to localhost. To reach it by another name or "
                    "through a proxy, set {setting}.",
                    setting="HEARHEAR_API_TOKEN",
                ),
            )
        if _is_from_another_site(request):
            return _refuse(403, _("Requests from other sites are refused."))
        path = request.scope["path"]
        if path in _NO_TOKEN or path.startswith(_NO_TOKEN_UNDER) or has_token(request, self._token):
            return None
        refusal = _refuse(
            401,
            _("Send {setting} as `Authorization: Bearer <token>`.", setting="HEARHEAR_API_TOKEN"),
        )
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal


def _is_local(request: Request) -> bool:
    """A site that points its own name at 127.0.0.1 still sends that name as the Host."""
    if any(name in request.headers for name in ("forwarded", "x-forwarded-for", "x-real-ip")):
        return False
    host = request.headers.get("host", "")
    name, port = host.rpartition(":")[::2]
    return is_loopback(name if name and port.isdigit() else host)


def _is_from_another_site(request: Request) -> bool:
    headers = request.headers
    fetched = headers.get("sec-fetch-site")
    if fetched == "same-origin":  # Set by the browser, so a proxy's Host cannot change it.
        return False
    if origin := headers.get("origin"):
        return origin.partition("://")[2].lower() != headers.get("host", "").lower()
    follows_link = request.method == "GET" and headers.get("sec-fetch-mode") == "navigate"
    return fetched not in (None, "none") and not follows_link


async def _read_body(request: Request, limit: int) -> bytes | None:
    """None if it is too large, whether or not it said so."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            return None
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _with_headers(send: Send, policy: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers["Content-Security-Policy"] = policy
            headers["X-Content-Type-Options"] = "nosniff"
            headers["Referrer-Policy"] = "same-origin"
            headers.add_vary_header("Accept-Language")
            headers.setdefault("Cache-Control", "no-cache")
        await send(message)

    return sending


def _refuse(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
