"""OpenAI, Azure OpenAI and compatible servers, through the Chat Completions API."""

import hashlib
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from hearhear.engine.errors import Misconfigured, ModelError
from hearhear.engine.ports import Finish, ModelInfo, Request, Turn
from hearhear.engine.values import Usage
from hearhear.i18n import _
from hearhear.providers.apis import faults
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.apis.event_stream import BROKEN, json_events
from hearhear.providers.apis.prompting import chat_messages, messages_in_parts
from hearhear.providers.apis.remote import NO_KEY, TIMEOUT, RemoteModel
from hearhear.providers.replies.schemas import strict_schema
from hearhear.settings import Settings

_OLLAMA_CONTEXT = 4096
_PAYS_FOR_CACHE_WRITES = re.compile(r"gpt-(5\.([6-9]|\d\d)|[6-9])")
# As vLLM, OpenRouter, Groq, Mistral and llama.cpp list it.
_SIZE_NAMES = ("max_model_len", "context_length", "context_window", "max_context_length", "n_ctx")


class OpenAIModel(RemoteModel):
    optional = {
        "stream_options": "stream_options|include_usage",
        "prompt_cache_options": "prompt.cache",
        "temperature": "temperature",
        "max_tokens": "max_tokens",
        "max_completion_tokens": "max_completion_tokens",
        "strict": r"invalid schema|\bstrict\b",
        "response_format": "response.format|json.schema|structured output|grammar",
    }

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        super().__init__(endpoint, settings)
        self._client = self._connect()
        # Any other server may ignore `response_format`, or enforce it without showing it to the
        # model, so there the schema is in the prompt too.
        self._first_party = endpoint.official or endpoint.provider == "azure"
        # Some compatible servers ignore the newer name silently; OpenAI rejects the older.
        self._limit_names = ["max_tokens", "max_completion_tokens"]
        if self._first_party:
            self._limit_names.reverse()

    def _connect(self) -> openai.AsyncOpenAI:
        azure = self.endpoint.provider == "azure"
        shared: dict[str, Any] = {
            "api_key": self.endpoint.key or NO_KEY,
            "max_retries": 0,
            "timeout": TIMEOUT,
            "http_client": self.http_client("api-key" if azure else None),
        }
        if azure:
            version = self.settings.azure_openai_api_version
            return openai.AsyncAzureOpenAI(
                azure_endpoint=self.endpoint.url, api_version=version, **shared
            )
        return openai.AsyncOpenAI(base_url=self.endpoint.url, **shared)

    async def prepare(self) -> ModelInfo:
        spec, name = self.endpoint.spec, self.endpoint.name
        if self.endpoint.provider == "azure":
            # Azure lists no deployments, but looks for one before it rejects an empty request.
            await self._look_up("/chat/completions", {"model": name, "messages": []})
            return self.info(None)
        listing = await self._listing()
        names = (name, f"{name}:latest", f"models/{name}")
        entry = next((listing[known] for known in names if known in listing), None)
        if entry is None and listing:
            entry = await self._unlisted(listing)
        if entry and entry.get("owned_by") == "library":
            notice = _(
                "Ollama cuts long prompts short at this address: use ollama:{name} instead.",
                name=name,
            )
            return ModelInfo(spec, _OLLAMA_CONTEXT, notice=notice)
        return self.info(_listed_context(entry or {}))

    async def _look_up(self, path: str, body: object = None, *, check: bool = True) -> Any:
        """The JSON at `path`, or None. With `check`, raises where calls would fail too."""
        try:
            if body is None:
                return (await self._client.get(path, cast_to=httpx2.Response)).json()
            return (await self._client.post(path, body=body, cast_to=httpx2.Response)).json()
        except openai.APIStatusError as error:
            if check:
                self.check_lookup(_error_reply(error))
        except openai.APIConnectionError as error:
            raise faults.unreachable(self.endpoint) from error
        except ValueError:
            pass
        return None

    async def _listing(self) -> dict[str, dict[str, Any]]:
        listing = _by_id(await self._look_up("/models"))
        no_path = not urlsplit(self.endpoint.url).path
        if not listing and no_path and _by_id(await self._look_up("/v1/models", check=False)):
            server, source = self.endpoint.server, self.endpoint.url_source
            raise Misconfigured(
                _(
                    "{server} has its API under /v1: add that to {setting}.",
                    setting=source,
                    server=server,
                )
            )
        return listing

    async def _unlisted(self, listing: dict[str, dict[str, Any]]) -> dict[str, Any] | None:
        """What is known of a model that the server does not list. Raises if there is none."""
        first = next(iter(listing.values()))
        if len(listing) == 1 and first.get("owned_by") == "llamacpp":
            return first  # It answers to any name.
        entry = await self._look_up(f"/models/{self.endpoint.name}", check=False)
        if isinstance(entry, dict) and entry.get("id"):
            return entry
        try:  # Gateways serve aliases that only a call can confirm.
            async for _part in self.stream(Request("", (Turn("user", "Hi"),), max_tokens=1)):
                pass
        except faults.UnknownModel as error:
            close = get_close_matches(self.endpoint.name, listing, n=1)
            raise faults.unknown_model(self.endpoint, *close) from error
        except Misconfigured:
            raise
        except ModelError:
            pass
        return None

    async def stream(self, request: Request) -> AsyncIterator[str | Finish]:
        body, sent = self._body(request)
        limit = self.limit(request)
        reason = None
        usage: dict[str, Any] = {}
        try:
            # Plain dictionaries: building the SDK's model of each chunk costs more than all else.
            response = await self._client.post(
                "/chat/completions",
                body=body,
                cast_to=httpx2.Response,
                options={"security": {"bearer_auth": True}},
                stream=True,
            )
            async with aclosing(response), aclosing(await _chunks(response)) as chunks:
                async for chunk in chunks:
                    if chunk.get("error"):
                        raise self.failure(faults.read_error(200, chunk["error"]), sent, limit)
                    usage = chunk.get("usage") or usage
                    for choice in chunk.get("choices") or ():
                        if choice.get("error"):
                            raise self.failure(faults.read_error(200, choice), sent, limit)
                        delta = choice.get("delta") or choice.get("message") or {}
                        if delta.get("refusal"):
                            raise faults.refused(self.endpoint.spec)
                        reason = choice.get("finish_reason") or reason
                        yield _text(delta.get("content"))
        except (openai.APIConnectionError, *BROKEN) as error:
            if reason is None:
                raise self.lost(error) from error
        except openai.APIStatusError as error:
            raise self.failure(_error_reply(error), sent, limit) from error
        if reason:
            yield self.finish(reason, _usage(usage))

    def _body(self, request: Request) -> tuple[dict[str, Any], set[str]]:
        """The request's body, and which optional parameters it holds."""
        wanted: dict[str, Any] = {"stream_options": {"include_usage": True}}
        if name := next((name for name in self._limit_names if name not in self.dropped), None):
            wanted[name] = self.limit(request)
        strict = None
        if request.schema is not None:
            strict = None if "strict" in self.dropped else strict_schema(request.schema)
            shape = {"schema": strict, "strict": True} if strict else {"schema": request.schema}
            wanted["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", **shape},
            }
        if self._first_party and _PAYS_FOR_CACHE_WRITES.match(self.endpoint.name):
            wanted["prompt_cache_options"] = {"mode": "explicit"}
        kept = self.accepted(temperature=request.temperature, **wanted)
        schema_sent = "response_format" in kept
        body = {
            "model": self.endpoint.name,
            "messages": chat_messages(request, schema_sent=schema_sent and self._first_party),
            "stream": True,
            **kept,
        }
        if "prompt_cache_options" in kept:
            body |= _with_cache_breakpoints(request, schema_sent)
        return body, set(kept) | ({"strict"} if strict and schema_sent else set())

    async def close(self) -> None:
        await self._client.close()


def _with_cache_breakpoints(request: Request, schema_sent: bool) -> dict[str, Any]:
    """Left alone, the server would cache up to the changing instruction, which is never reused."""
    messages, shared = messages_in_parts(request, schema_sent=schema_sent)
    for part in shared:  # An earlier call's prefix is found only if it is marked here too.
        part["prompt_cache_breakpoint"] = {"mode": "explicit"}
    system = [{"role": "system", "content": request.system}] if request.system else []
    debate = repr((request.system, request.turns[:1])).encode()
    return {"messages": system + messages, "prompt_cache_key": hashlib.sha256(debate).hexdigest()}


async def _chunks(response: httpx2.Response) -> AsyncGenerator[Any]:
    """A server that cannot stream sends the whole reply as one."""
    if response.headers.get("content-type", "").startswith("application/json"):
        await response.aread()
        with suppress(ValueError):  # Events after all, under the wrong type.
            return _only(response.json())
    return json_events(response.aiter_bytes())


async def _only(chunk: object) -> AsyncGenerator[Any]:
    yield chunk


def _by_id(listing: Any) -> dict[str, dict[str, Any]]:
    entries = listing.get("data") if isinstance(listing, dict) else listing
    if not isinstance(entries, list):
        return {}
    return {str(entry.get("id")): entry for entry in entries if isinstance(entry, dict)}


def _text(content: Any) -> str:
    if isinstance(content, list):  # Mistral's reasoning models send typed parts.
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content or ""


def _error_reply(error: openai.APIStatusError) -> faults.ErrorReply:
    return faults.read_error(error.status_code, error.body, error.response.headers)


def _usage(usage: dict[str, Any]) -> Usage:
    details = usage.get("prompt_tokens_details") or {}
    return Usage(
        calls=1,
        input_tokens=usage.get("prompt_tokens") or 0,
        output_tokens=usage.get("completion_tokens") or 0,
        cached_tokens=details.get("cached_tokens") or 0,
        cache_write_tokens=details.get("cache_write_tokens") or 0,
    )


def _listed_context(entry: dict[str, Any]) -> int | None:
    meta = entry.get("meta")
    fields = {**(meta if isinstance(meta, dict) else {}), **entry}
    sizes = (fields.get(name) for name in _SIZE_NAMES)
    return next((size for size in sizes if isinstance(size, int) and size > 0), None)
