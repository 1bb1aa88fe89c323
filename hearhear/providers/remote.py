"""What the providers that call a server have in common."""

import json
from collections.abc import Awaitable, Callable, Collection, Mapping
from itertools import groupby
from typing import Any, ClassVar

from hearhear.engine.errors import Misconfigured, ModelError
from hearhear.engine.ports import Request, Turn
from hearhear.providers.endpoints import Endpoint
from hearhear.providers.faults import Adjusted, Complaint, interpret
from hearhear.settings import Settings

NO_KEY = "none"
"""Given to an SDK in place of an empty key, which would send it looking in the environment."""

USUAL_CONTEXT = 128_000
"""Assumed where nothing says. A server with less says so when a prompt overflows."""

_PLAIN_HEADERS = frozenset(
    ("host", "accept", "accept-encoding", "content-type", "content-length", "anthropic-version")
)


class Remote:
    optional: ClassVar[Mapping[str, str]] = {}
    """The parameters that a call can do without, each with a pattern for its rejection."""

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self.endpoint = endpoint
        self.settings = settings
        self.dropped: set[str] = set()

    def failure(self, fault: Complaint, sent: Collection[str] = ()) -> ModelError:
        """Our error for `fault`. If it blames a parameter in `sent`, that one is dropped."""
        error = interpret(self.endpoint, fault)
        if type(error) is ModelError or fault.status == 501:
            for name, pattern in self.optional.items():
                if name in sent and fault.says(pattern):
                    self.dropped.add(name)
                    return Adjusted(f"{self.endpoint.server} does not accept {name}.")
        return error

    def check_lookup(self, fault: Complaint) -> None:
        """Raise if a failed look-up of the model shows that calls would fail too.

        Proxies and compatible servers often have no such route, and a key may be barred from it.
        """
        error = interpret(self.endpoint, fault)
        about_key = fault.status in (400, 401) and not fault.says("scope|permission")
        about_model = fault.status == 404 and self.endpoint.name in fault.message.replace(
            f"/v1/models/{self.endpoint.name}", ""
        ).replace(f"/v1beta/models/{self.endpoint.name}", "")
        if isinstance(error, Misconfigured) and (about_key or about_model):
            raise error

    def http_options(self, key_header: str, key_prefix: str = "") -> dict[str, Any]:
        """Arguments for an SDK's HTTP client. Deadlines and limits are kept above it."""
        hooks = [self._only_our_key(key_header, key_prefix)] * self.endpoint.url_from_request
        # A redirect would carry the key to an address that nobody chose.
        return {"follow_redirects": False, "event_hooks": {"request": hooks}}

    def _only_our_key(self, header: str, prefix: str) -> Callable[[Any], Awaitable[None]]:
        # Each SDK adds keys, organisations and custom headers from the environment by itself.
        async def scrub(request: Any) -> None:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            request.headers["user-agent"] = "hearhear"
            if self.endpoint.key:
                request.headers[header] = prefix + self.endpoint.key

        return scrub


def schema_in_words(schema: Mapping[str, Any]) -> str:
    compact = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return f"Reply with one JSON object and nothing else. It must fit this JSON Schema:\n{compact}"


def turns_of(request: Request, *, schema_sent: bool) -> tuple[Turn, ...]:
    """The turns to send. A schema that the server will not take is spelt out in a last one."""
    turns = tuple(turn for turn in request.turns if turn.text.strip())
    if request.schema is None or schema_sent:
        return turns
    return (*turns, Turn("user", schema_in_words(request.schema)))


def chat_messages(request: Request, *, schema_sent: bool) -> list[dict[str, str]]:
    """Neighbours that share a role are joined: many chat templates insist that roles alternate."""
    messages = [{"role": "system", "content": request.system}] if request.system else []
    for role, turns in groupby(turns_of(request, schema_sent=schema_sent), lambda t: t.role):
        messages.append({"role": role, "content": "\n\n".join(turn.text for turn in turns)})
    return messages
