"""The base class of the providers that call a server."""

import re
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

import httpx2

from hearhear.engine.errors import Misconfigured, ModelError, RetryLater
from hearhear.engine.ports import Finish, ModelInfo, Request
from hearhear.engine.values import Usage
from hearhear.i18n import _
from hearhear.providers.apis import faults
from hearhear.providers.apis.connections import PooledClient, ResponseTooLarge
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.prices import context_window
from hearhear.settings import Settings

NO_KEY = "none"
"""Given to an SDK in place of an empty key, which would send it looking in the environment."""

TIMEOUT = httpx2.Timeout(None, connect=10)
"""`ModelClient` keeps every other deadline."""

ASSUMED_CONTEXT = 128_000
"""Used when the size is unknown. A server with less says so when a prompt overflows."""

MAX_RESPONSE_BYTES = 32_000_000
"""A streamed token takes about 300 bytes, so this is room for 100,000 of them."""

# Finish reasons, in the words of every API and of the servers that imitate them.
_WHOLE = {"stop", "end_turn", "stop_sequence", "eos", "eos_token", "end", "complete", "completed"}
_CUT = {"length", "max_tokens", "model_length", "model_context_window_exceeded"}
_DECLINED = {"content_filter", "refusal", "safety", "recitation", "blocklist", "prohibited_content"}
_DECLINED |= {"spii", "language", "model_armor"}

_PLAIN_HEADERS = frozenset(
    ("host", "accept", "accept-encoding", "content-type", "content-length", "anthropic-version")
)


class RemoteModel:
    optional: ClassVar[Mapping[str, str]] = {}
    """The parameters that a call can do without, each with a pattern for its rejection."""

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self.endpoint = endpoint
        self.settings = settings
        self.dropped: set[str] = set()
        self._highest_limit: int | None = None

    def limit(self, request: Request) -> int:
        return min(request.max_tokens, self._highest_limit or request.max_tokens)

    def info(self, context_tokens: int | None, *, thinks: bool = False) -> ModelInfo:
        spec = self.endpoint.spec
        size = context_tokens or context_window(spec) or ASSUMED_CONTEXT
        return ModelInfo(spec, size, thinks=thinks)

    def finish(self, reason: str, usage: Usage) -> Finish:
        """Raises unless `reason` is known to mean that the reply is whole, or met its limit."""
        word = reason.lower()
        if word in _DECLINED:
            raise faults.refused(self.endpoint.spec)
        if word not in _WHOLE and word not in _CUT:
            shown = re.sub(r"\W", " ", reason[:40])
            raise RetryLater(
                _(
                    "{server} ended its reply early ({detail}).",
                    detail=shown,
                    server=self.endpoint.server,
                )
            )
        return Finish(usage, cut=word in _CUT)

    def accepted(self, **parameters: Any) -> dict[str, Any]:
        """Those that have a value, and that this server has not rejected."""
        given = {name: value for name, value in parameters.items() if value is not None}
        return {name: value for name, value in given.items() if name not in self.dropped}

    def failure(
        self, fault: faults.ErrorReply, sent: Collection[str] = (), asked: int = 0
    ) -> ModelError:
        """Our error for `fault`. A parameter in `sent` that it blames is dropped, and a limit of
        `asked` tokens that it finds too high is lowered."""
        error = faults.interpret(self.endpoint, fault)
        # Gateways pass a rejection on as a 500 of their own.
        unsupported = fault.status >= 500 and fault.says("unsupported|not support|not implemented")
        if type(error) is ModelError and (highest := faults.highest_limit(fault)):
            if asked > highest:
                self._highest_limit = highest
                return faults.RequestAdjusted(
                    f"{self.endpoint.server} writes {highest} tokens at most."
                )
            return error
        if type(error) is ModelError or unsupported:
            for name, pattern in self.optional.items():
                if name in sent and fault.says(pattern):
                    self.dropped.add(name)
                    return faults.RequestAdjusted(f"{self.endpoint.server} does not accept {name}.")
        return error

    def lost(self, error: BaseException) -> RetryLater:
        """Our error for a connection that failed, or for an SDK's wrapping of one."""
        never_made = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
        if isinstance(error, never_made) or isinstance(error.__cause__, never_made):
            return faults.unreachable(self.endpoint)
        for cause in (error, error.__cause__):
            if isinstance(cause, ResponseTooLarge):
                return RetryLater(
                    _(
                        "{server} sent more than {megabytes} MB in one answer.",
                        megabytes=cause.megabytes,
                        server=self.endpoint.server,
                    )
                )
        return RetryLater(_("{server} broke off its reply.", server=self.endpoint.server))

    def check_lookup(self, fault: faults.ErrorReply) -> None:
        """Raise if a failed look-up of the model shows that calls would fail too.

        Proxies and compatible servers often have no such route, and a key may be barred from it.
        """
        error = faults.interpret(self.endpoint, fault)
        about_key = fault.status in (400, 401) and not fault.says("scope|permission")
        without_paths = re.sub(r"(?<!\w)/\S*", "", fault.message)
        named = re.search(rf"(?<!\w){re.escape(self.endpoint.name)}(?!\w)", without_paths)
        about_model = fault.status == 404 and (named or fault.says("DeploymentNotFound"))
        if isinstance(error, Misconfigured) and (about_key or about_model):
            raise error

    def http_client(self, key_header: str | None = None) -> httpx2.AsyncClient:
        """A client for an SDK. It follows no redirect, which would carry the key elsewhere."""

        # Each SDK adds keys, organisations and custom headers from the environment by itself.
        async def send_only_our_key(request: httpx2.Request) -> None:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            request.headers["user-agent"] = "hearhear"
            if key := self.endpoint.key:
                request.headers.update(
                    {key_header: key} if key_header else {"authorization": f"Bearer {key}"}
                )

        # An SDK would take a web page for an empty stream, and we would try again in vain.
        async def count_web_page_as_not_found(response: httpx2.Response) -> None:
            page = response.headers.get("content-type", "").startswith("text/html")
            if page and response.is_success and response.request.method == "POST":
                response.status_code = 404

        return PooledClient(
            MAX_RESPONSE_BYTES,
            timeout=TIMEOUT,
            follow_redirects=False,
            event_hooks={
                "request": [send_only_our_key] if self.endpoint.url_from_request else [],
                "response": [count_web_page_as_not_found],
            },
        )
