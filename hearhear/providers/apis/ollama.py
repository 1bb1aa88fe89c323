"""Ollama, through its native chat API.

Its Python client cannot send `truncate`, without which a long prompt is silently cut.
"""

import json
import re
from collections.abc import AsyncIterator
from typing import Any

import httpx2

from hearhear.engine.demo.small_models import CAPABLE_PARAMETERS, DEMONSTRATION_PARAMETERS
from hearhear.engine.ports import Finish, ModelInfo, Request
from hearhear.engine.values import Usage
from hearhear.i18n import _
from hearhear.providers.apis import faults
from hearhear.providers.apis.endpoints import Endpoint
from hearhear.providers.apis.lines import LineSplitter
from hearhear.providers.apis.prompting import chat_messages
from hearhear.providers.apis.remote import RemoteModel
from hearhear.settings import Settings

USUAL_CONTEXT = 16_384
"""Ollama sets memory aside for the whole context, so a model's full size is not asked for."""


class OllamaModel(RemoteModel):
    optional = {"think": "think", "format": "format|schema|grammar"}

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        super().__init__(endpoint, settings)
        self._http = self.http_client()
        if endpoint.key:
            self._http.headers["authorization"] = f"Bearer {endpoint.key}"
        # One size for every call: Ollama loads the model again whenever it changes.
        self._context = settings.hearhear_context_tokens or USUAL_CONTEXT
        self._always_thinks = "gpt-oss" in endpoint.name

    async def prepare(self) -> ModelInfo:
        shown = await self._show()
        facts = shown.get("model_info") or {}
        chosen = re.search(r"^num_ctx\s+(\d+)", shown.get("parameters") or "", re.MULTILINE)
        if chosen and not self.settings.hearhear_context_tokens:
            self._context = int(chosen[1])
        sizes = [size for name, size in facts.items() if name.endswith(".context_length")]
        self._context = min([self._context, *sizes])
        self._always_thinks |= (shown.get("details") or {}).get("family") in ("gptoss", "gpt-oss")
        spec = self.endpoint.spec
        size = facts.get("general.parameter_count") or CAPABLE_PARAMETERS
        if size < DEMONSTRATION_PARAMETERS:
            notice = _(
                "{model} is small enough to be only a demonstration: pull a larger model.",
                model=spec,
            )
            return ModelInfo(spec, self._context, demonstration=True, notice=notice)
        return ModelInfo(
            spec, self._context, thinks=self._always_thinks, mid_sized=size < CAPABLE_PARAMETERS
        )

    async def _show(self) -> dict[str, Any]:
        try:
            response = await self._http.post(
                f"{self.endpoint.url}/api/show", json={"model": self.endpoint.name}
            )
        except httpx2.TransportError as error:
            raise faults.unreachable(self.endpoint) from error
        body = _body_of(response)
        if response.status_code >= 500 and response.status_code != 501:
            raise self.failure(_error_reply(response))
        if not response.is_success:
            self.check_lookup(_error_reply(response))
        return body if isinstance(body, dict) else {}

    async def stream(self, request: Request) -> AsyncIterator[str | Finish]:
        # gpt-oss ignores `false` and takes only a level, which other models reject.
        wanted = self.accepted(think="low" if self._always_thinks else False, format=request.schema)
        begin = request.begin if request.schema is None else ""
        url, body = f"{self.endpoint.url}/api/chat", self._request_body(request, wanted, begin)
        try:
            async with self._http.stream("POST", url, json=body) as response:
                if not response.is_success:
                    await response.aread()
                    raise self.failure(_error_reply(response), wanted)
                async for part in _parts(response):
                    if part.get("error"):
                        raise self.failure(faults.read_error(200, part))
                    if text := (part.get("message") or {}).get("content"):
                        text, begin = begin + text, ""
                    yield text or ""
                    if part.get("done"):
                        yield self._finish(part)
        except httpx2.TransportError as error:
            raise self.lost(error) from error

    def _request_body(self, request: Request, wanted: dict[str, Any], begin: str) -> dict[str, Any]:
        messages = chat_messages(request, schema_sent="format" in wanted)
        if begin:
            messages.append({"role": "assistant", "content": begin})
        options: dict[str, float] = {"num_ctx": self._context, "num_predict": request.max_tokens}
        if request.temperature is not None:
            options["temperature"] = request.temperature
        body = {"model": self.endpoint.name, "messages": messages, "options": options}
        return {**body, "stream": True, "truncate": False, "shift": False, **wanted}

    def _finish(self, part: dict[str, Any]) -> Finish:
        read = part.get("prompt_eval_count") or 0
        if read >= self._context:  # A server too old to know `truncate` has cut the prompt.
            raise faults.ContextOverflow(self.endpoint.spec, self._context)
        usage = Usage(calls=1, input_tokens=read, output_tokens=part.get("eval_count") or 0)
        return self.finish(part.get("done_reason") or "stop", usage)  # Old servers give none.

    async def close(self) -> None:
        await self._http.aclose()


async def _parts(response: httpx2.Response) -> AsyncIterator[dict[str, Any]]:
    lines = LineSplitter()
    async for data in response.aiter_bytes():
        for line in filter(bytes.strip, lines.ended_by(data)):
            yield json.loads(line)
    for last in filter(bytes.strip, lines.ended_by(b"\n")):
        yield json.loads(last)


def _error_reply(response: httpx2.Response) -> faults.ErrorReply:
    return faults.read_error(response.status_code, _body_of(response), response.headers)


def _body_of(response: httpx2.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        return response.text
