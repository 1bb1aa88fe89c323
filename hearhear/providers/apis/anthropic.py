"""Anthropic, through the Messages API."""

from collections.abc import AsyncIterator
from typing import Any

import anthropic
import httpx2

from hearhear.engine.ports import Finish, ModelInfo, Request
from hearhear.engine.values import Usage
from hearhear.providers.apis import faults
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.apis.prompting import messages_in_parts
from hearhear.providers.apis.remote import NO_KEY, TIMEOUT, RemoteModel
from hearhear.providers.replies.schemas import Schema, strict_schema
from hearhear.settings import Settings


class AnthropicModel(RemoteModel):
    optional = {
        "temperature": "temperature",
        "effort": "effort|output.config:",
        "thinking": "thinking",
        "output_config": "output.(config|format)|schema|structured output|grammar",
        "cache_control": "cache.control",
    }

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        super().__init__(endpoint, settings)
        self._client = anthropic.AsyncAnthropic(
            api_key=endpoint.key or NO_KEY,
            base_url=endpoint.url,
            max_retries=0,
            timeout=TIMEOUT,
            http_client=self.http_client(),
        )
        self._effort: str | None = None
        self._thinking: dict[str, str] | None = None

    async def prepare(self) -> ModelInfo:
        try:
            model = await self._client.models.retrieve(self.endpoint.name)
            thinks = self._limit_thinking(getattr(model, "capabilities", None))
            return self.info(getattr(model, "max_input_tokens", None), thinks=thinks)
        except anthropic.APIStatusError as error:
            self.check_lookup(_error_reply(error))
        except anthropic.APIConnectionError as error:
            raise faults.unreachable(self.endpoint) from error
        except ValueError:
            pass
        return self.info(None)

    def _limit_thinking(self, capabilities: object) -> bool:
        """Chooses the least thinking that the model accepts. Returns whether it still thinks."""
        if _supports(capabilities, "effort", "low"):
            self._effort = "low"
        if not _supports(capabilities, "thinking"):
            return False
        for kind in ("between_tools", "disabled"):
            if _supports(capabilities, "thinking", "types", kind):
                self._thinking = {"type": kind}
                return False
        return True

    async def stream(self, request: Request) -> AsyncIterator[str | Finish]:
        wanted = self.accepted(
            temperature=request.temperature and min(request.temperature, 1),
            output_config=_output_config(request.schema),
            effort=self._effort,
            thinking=self._thinking,
        )
        sent, reason = {*wanted, "cache_control"} - self.dropped, None
        if effort := wanted.pop("effort", None):
            wanted["output_config"] = wanted.get("output_config", {}) | {"effort": effort}
        limit = self.limit(request)
        counts: dict[str, Any] = {}
        try:
            events = await self._client.messages.create(
                model=self.endpoint.name,
                max_tokens=limit,
                system=request.system or anthropic.omit,
                messages=self._messages(request, schema_sent="output_config" in sent),
                stream=True,
                extra_body=wanted,  # The SDK has no argument for a temperature; older models do.
            )
            async with events:
                async for event in events:
                    if event.type == "content_block_delta":
                        yield event.delta.text if event.delta.type == "text_delta" else ""
                    elif event.type == "message_start":
                        counts = event.message.usage.to_dict(exclude_none=True)
                        yield ""
                    elif event.type == "message_delta":
                        counts |= event.usage.to_dict(exclude_none=True)
                        reason = event.delta.stop_reason or reason
        except anthropic.APIStatusError as error:
            raise self.failure(_error_reply(error), sent, limit) from error
        except (anthropic.APIConnectionError, httpx2.TransportError) as error:
            raise self.lost(error) from error
        if reason:
            yield self.finish(reason, _usage(counts))

    def _messages(self, request: Request, *, schema_sent: bool) -> list[Any]:
        messages, shared = messages_in_parts(request, schema_sent=schema_sent)
        # The first part holds the context, which even calls that see other speeches share.
        for part in (*shared[:1], *shared[-1:]) if "cache_control" not in self.dropped else ():
            part["cache_control"] = {"type": "ephemeral"}
        return messages

    async def close(self) -> None:
        await self._client.close()


def _supports(capabilities: object, *path: str) -> bool:
    """A proxy may leave out any part of the answer."""
    for name in (*path, "supported"):
        capabilities = getattr(capabilities, name, None)
    return capabilities is True


def _output_config(schema: Schema | None) -> dict[str, Any] | None:
    if schema is None or (strict := strict_schema(schema)) is None:
        return None
    try:
        return {"format": {"type": "json_schema", "schema": anthropic.transform_schema(strict)}}
    except ValueError:  # A value of any type cannot be expressed.
        return None


def _error_reply(error: anthropic.APIStatusError) -> faults.ErrorReply:
    return faults.read_error(error.status_code, error.body, error.response.headers)


def _usage(counts: dict[str, Any]) -> Usage:
    cached = counts.get("cache_read_input_tokens", 0)
    written = counts.get("cache_creation_input_tokens", 0)
    return Usage(
        calls=1,
        input_tokens=counts.get("input_tokens", 0) + cached + written,
        output_tokens=counts.get("output_tokens", 0),
        cached_tokens=cached,
        cache_write_tokens=written,
    )
