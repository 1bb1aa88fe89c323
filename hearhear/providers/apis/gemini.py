"""Gemini, through the Gemini Developer API."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from itertools import groupby
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types

from hearhear.engine.ports import Finish, ModelInfo, Request
from hearhear.engine.values import Usage
from hearhear.providers.apis import faults
from hearhear.providers.apis.connections import ssl_context
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.apis.prompting import turns_of
from hearhear.providers.apis.remote import NO_KEY, RemoteModel
from hearhear.providers.replies.schemas import strict_schema
from hearhear.settings import Settings


class GeminiModel(RemoteModel):
    optional = {
        "thinking_config": "thinking",
        "temperature": "temperature",
        "response_json_schema": "schema|json mode|response.?mime",
        "system_instruction": "(developer|system).?instruction",
    }

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        super().__init__(endpoint, settings)
        self._http = self.http_client("x-goog-api-key")
        options = types.HttpOptions(
            base_url=endpoint.url,
            httpx_async_client=self._http,
            # For the SDK's other clients, which go unused but would each read the certificates.
            client_args={"verify": ssl_context()},
            async_client_args={"verify": ssl_context(), "ssl": ssl_context()},
        )
        self._client = genai.Client(
            vertexai=False, api_key=endpoint.key or NO_KEY, http_options=options
        )

    async def prepare(self) -> ModelInfo:
        try:
            model = await self._client.aio.models.get(model=self.endpoint.name)
            return self.info(model.input_token_limit)
        except errors.APIError as error:
            self.check_lookup(_error_reply(error))
        except httpx2.TransportError as error:
            raise faults.unreachable(self.endpoint) from error
        except ValueError:
            pass
        return self.info(None)

    async def stream(self, request: Request) -> AsyncIterator[str | Finish]:
        wanted = self._optional_parameters(request)
        mime_type = "application/json" if "response_json_schema" in wanted else None
        reason, usage = None, types.GenerateContentResponseUsageMetadata()
        try:
            chunks: Any = await self._client.aio.models.generate_content_stream(
                model=self.endpoint.name,
                contents=self._contents(request, wanted),
                config=types.GenerateContentConfig(
                    max_output_tokens=request.max_tokens,
                    response_mime_type=mime_type,
                    automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
                    **wanted,
                ),
            )
            async with aclosing(chunks):
                async for chunk in chunks:
                    if chunk.prompt_feedback and chunk.prompt_feedback.block_reason:
                        raise faults.refused(self.endpoint.spec)
                    usage = chunk.usage_metadata or usage
                    for candidate in chunk.candidates or ():
                        reason = candidate.finish_reason or reason
                        parts = (candidate.content and candidate.content.parts) or ()
                        yield "".join(part.text or "" for part in parts if not part.thought)
        except errors.APIError as error:
            raise self.failure(_error_reply(error), wanted) from error
        except httpx2.TransportError as error:
            raise self.lost(error) from error
        if reason:
            yield self.finish(reason.value, _usage(usage))

    def _optional_parameters(self, request: Request) -> dict[str, Any]:
        # Thinking is billed as output, and delays the first word.
        levels = self.endpoint.name.removeprefix("models/").startswith("gemini-3")
        schema = request.schema and (strict_schema(request.schema) or request.schema)
        return self.accepted(
            system_instruction=request.system or None,
            temperature=request.temperature,
            thinking_config={"thinking_level": "LOW"} if levels else None,
            response_json_schema=schema,
        )

    def _contents(self, request: Request, wanted: dict[str, Any]) -> list[Any]:
        turns = turns_of(request, schema_sent="response_json_schema" in wanted)
        texts = [("user" if turn.role == "user" else "model", turn.text) for turn in turns]
        if request.system and "system_instruction" not in wanted:
            texts.insert(0, ("user", request.system))
        return [
            {"role": role, "parts": [{"text": "\n\n".join(text for _, text in run)}]}
            for role, run in groupby(texts, lambda pair: pair[0])
        ]

    async def close(self) -> None:
        await self._http.aclose()
        self._client.close()


def _error_reply(error: errors.APIError) -> faults.ErrorReply:
    return faults.read_error(error.code, error.details, getattr(error.response, "headers", None))


def _usage(usage: types.GenerateContentResponseUsageMetadata) -> Usage:
    return Usage(
        calls=1,
        input_tokens=usage.prompt_token_count or 0,
        output_tokens=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
        cached_tokens=usage.cached_content_token_count or 0,
    )
