"""Anthropic, through the Messages API."""

from collections.abc import AsyncIterator
from itertools import groupby
from typing import Any

import anthropic
import httpx2

from hearhear.engine.ports import Finish, ModelInfo, Request
from hearhear.engine.values import Usage
from hearhear.providers.apis import faults
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.apis.prompting import turns_of
from hearhear.providers.apis.remote import NO_KEY, TIMEOUT, RemoteModel
from hearhear.providers.replies.schemas import Schema, strict_schema
from hearhear.settings import Settings

_CUT = ("max_tokens", "model_context_window_exceeded")


class AnthropicModel(RemoteModel):
    optional = {
        "temperature": "temperature",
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

    async def prepare(self) -> ModelInfo:
        try:
            model = await self._client.models.retrieve(self.endpoint.name)
            return self.info(getattr(model, "max_input_tokens", None))
        except anthropic.APIStatusError as error:
            self.check_lookup(_error_reply(error))
        except anthropic.APIConnectionError as error:
            raise faults.unreachable(self.endpoint) from error
        except ValueError:
            pass
        return self.info(None)

    async def stream(self, request: Request) -> AsyncIterator[str | Finish]:
        wanted = self.accepted(
            temperature=request.temperature and min(request.temperature, 1),
            output_config=_output_config(request.schema),
        )
        sent, reason = {*wanted, "cache_control"} - self.dropped, None
        limit = self.limit(request)
        counts: dict[str, Any] = {}
        try:
            events = await self._client.messages.create(
                model=self.endpoint.name,
                max_tokens=limit,
                system=request.system or anthropic.omit,
                messages=self._messages(request, schema_sent="output_config" in wanted),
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
        if reason == "refusal":
            raise faults.refused(self.endpoint.spec)
        if reason is not None:
            yield Finish(_usage(counts), cut=reason in _CUT)

    def _messages(self, request: Request, *, schema_sent: bool) -> list[Any]:
        turns = turns_of(request, schema_sent=schema_sent)
        blocks: list[dict[str, Any]] = [{"type": "text", "text": turn.text} for turn in turns]
        # The last turn is this seat's instruction. All before it is shared with later calls.
        shared = len(turns_of(request, schema_sent=True)) - 1
        if shared > 0 and "cache_control" not in self.dropped:
            blocks[shared - 1]["cache_control"] = {"type": "ephemeral"}
        runs = groupby(zip(turns, blocks, strict=True), lambda pair: pair[0].role)
        return [{"role": role, "content": [block for _, block in run]} for role, run in runs]

    async def close(self) -> None:
        await self._client.close()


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
    fresh = counts.get("input_tokens", 0) + counts.get("cache_creation_input_tokens", 0)
    return Usage(
        calls=1,
        input_tokens=fresh + cached,
        output_tokens=counts.get("output_tokens", 0),
        cached_tokens=cached,
    )
