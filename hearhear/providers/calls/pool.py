"""Every model that this process calls, opened on first use."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from functools import lru_cache
from importlib import import_module

from hearhear.engine.errors import HearhearError, InputError, ModelError
from hearhear.engine.ports import LoadProgress, Meter, ModelInfo, Provider, Request, Turn
from hearhear.providers.apis.endpoints import (
    SERVICES,
    Endpoint,
    default_provider,
    endpoint_for,
    full_spec,
)
from hearhear.providers.apis.faults import Adjusted
from hearhear.providers.calls.caller import PoolCaller
from hearhear.providers.calls.client import ModelClient, ReceivedReply, Timeouts
from hearhear.providers.calls.fairness import FairGate
from hearhear.providers.redaction import redact
from hearhear.settings import Settings

# Ollama queues what it cannot serve, where the wait is not fair and counts against the deadline.
_OLLAMA_PLACES = 4

_CLASSES = {
    "openai": ("openai", "OpenAIModel"),
    "azure": ("openai", "OpenAIModel"),
    "gemini": ("gemini", "GeminiModel"),
    "anthropic": ("anthropic", "AnthropicModel"),
    "ollama": ("ollama", "OllamaModel"),
}


class ModelPool:
    def __init__(self, settings: Settings, progress: LoadProgress | None = None) -> None:
        self.settings = settings
        self._progress = progress
        self._default = settings.hearhear_model or default_provider(settings)
        self._secrets = set(settings.secrets())
        self._registered: set[str] = set()
        self._lines: dict[str, ModelClient] = {}
        self._retired: list[ModelClient] = []
        self._gates: dict[str, FairGate] = {}
        self._opening = asyncio.Lock()
        self._switched: dict[str, Endpoint] = {}
        """By provider: the key and address that a request put in place of the settings'."""
        self.down_until: dict[str, float] = {}
        """By model: how long its calls go straight to the fallback."""
        self.schema_of = lru_cache(256)(lambda shape: shape.model_json_schema())

    def register(self, spec: str, provider: Provider) -> None:
        """Serve `spec` from `provider`, which the pool closes in the end."""
        self._registered.add(spec)
        self._install(self._line(spec, provider))

    def resolve(self, spec: str | None) -> str:
        spec = (spec or "").strip() or self._default
        return spec if spec in self._lines else full_spec(spec, self.settings)

    def configured(self) -> bool:
        """Whether the default model has a name, and the key and address that it needs."""
        try:
            spec = self.resolve(None)
            provider = spec.partition(":")[0]
            if spec not in self._lines and provider in SERVICES.keys() - self._switched.keys():
                endpoint_for(spec, self.settings)
        except HearhearError:
            return False
        return True

    def redact(self, text: str) -> str:
        return redact(text, self._secrets)

    def caller(self, tenant: str = "", meter: Meter | None = None) -> PoolCaller:
        return PoolCaller(self, tenant, meter)

    async def switch(
        self, spec: str, *, api_key: str | None = None, base_url: str | None = None
    ) -> ModelInfo:
        spec = self.resolve(spec)
        endpoint = self._requested(spec, api_key, base_url)
        async with self._trial(spec, endpoint) as line:
            info = await line.prepare()
            if endpoint is not None:
                self._adopt(endpoint, line)
        self._default = spec
        self.down_until.pop(spec, None)
        await self._close_idle()
        return info

    async def probe(
        self, spec: str | None, *, api_key: str | None = None, base_url: str | None = None
    ) -> ModelInfo:
        spec = self.resolve(spec)
        request = Request("", (Turn("user", "Reply with one word: ready"),), max_tokens=16)
        async with self._trial(spec, self._requested(spec, api_key, base_url)) as line:
            info = await line.prepare()
            while True:
                try:
                    await line.attempt(request, ReceivedReply(), None)
                except Adjusted:
                    continue
                return info

    async def close(self) -> None:
        lines = {*self._lines.values(), *self._retired}
        self._lines, self._retired = {}, []
        await asyncio.gather(*(line.close() for line in lines))

    def _requested(self, spec: str, api_key: str | None, base_url: str | None) -> Endpoint | None:
        """The endpoint that a request describes, if it brings a key or an address of its own."""
        if not (api_key or "").strip() and not (base_url or "").strip():
            return None
        if spec in self._registered or spec.partition(":")[0] not in SERVICES:
            if (base_url or "").strip():
                raise InputError(f"{spec} runs in this process, and takes no base URL.", "base_url")
            return None
        return endpoint_for(spec, self.settings, api_key, base_url)

    @asynccontextmanager
    async def _trial(self, spec: str, endpoint: Endpoint | None) -> AsyncIterator[ModelClient]:
        """A line to try out. One opened for `endpoint` is closed again unless it was adopted."""
        fresh = await self._connect(endpoint) if endpoint else None
        try:
            async with nullcontext(fresh) if fresh else self.use(spec) as line:
                yield line
        except ModelError as error:
            secrets = [*self._secrets, endpoint.key if endpoint else ""]
            error.args = (redact(str(error), secrets),)
            raise error from None
        finally:
            if fresh is not None and self._lines.get(spec) is not fresh:
                await fresh.close()

    def _adopt(self, endpoint: Endpoint, line: ModelClient) -> None:
        self._secrets.add(endpoint.key)
        self._switched[endpoint.provider] = endpoint
        # A new key serves all models at that address. Debates on another server stay there.
        for spec, other in list(self._lines.items()):
            if endpoint.key and other.endpoint and _same_server(other.endpoint, endpoint):
                self._retired.append(self._lines.pop(spec))
        self._install(line)

    def _install(self, line: ModelClient) -> None:
        if line.spec in self._lines:
            self._retired.append(self._lines[line.spec])
        self._lines[line.spec] = line

    @asynccontextmanager
    async def use(self, spec: str) -> AsyncIterator[ModelClient]:
        """The line to `spec`, which stays open meanwhile even if a switch replaces it."""
        line = self._lines.get(spec) or await self._open(spec)
        line.calls_under_way += 1
        try:
            yield line
        except ModelError:
            # Names come from people: those that lead nowhere must not pile up.
            if line.info is None and spec not in self._registered and self._lines.get(spec) is line:
                self._retired.append(self._lines.pop(spec))
            raise
        finally:
            line.calls_under_way -= 1
            if line.info is not None and line.info.spec != spec:  # "local:auto" has chosen.
                self._lines.setdefault(line.info.spec, line)
            await self._close_idle()

    async def _open(self, spec: str) -> ModelClient:
        async with self._opening:
            if spec not in self._lines:
                self._lines[spec] = await self._new_line(spec)
            return self._lines[spec]

    async def _new_line(self, spec: str) -> ModelClient:
        provider, _, name = spec.partition(":")
        if provider == "local":
            from hearhear.providers.local import LocalModel

            return self._line(spec, LocalModel(name, self.settings, self._progress))
        if switched := self._switched.get(provider):
            return await self._connect(replace(switched, name=name))
        return await self._connect(endpoint_for(spec, self.settings))

    async def _connect(self, endpoint: Endpoint) -> ModelClient:
        module, name = _CLASSES[endpoint.provider]
        # Importing an SDK takes a second or more, in which commands must still be answered.
        loaded = await asyncio.to_thread(import_module, f"hearhear.providers.apis.{module}")
        return self._line(endpoint.spec, getattr(loaded, name)(endpoint, self.settings), endpoint)

    def _line(self, spec: str, provider: Provider, endpoint: Endpoint | None = None) -> ModelClient:
        kind, settings = spec.partition(":")[0], self.settings
        if kind == "local":
            # It writes one reply at a time, so the queue is here, where it is fair.
            return ModelClient(spec, provider, self._gates.setdefault(kind, FairGate(1)), None)
        places = settings.hearhear_concurrent_calls
        if kind == "ollama" and "hearhear_concurrent_calls" not in settings.model_fields_set:
            places = _OLLAMA_PLACES
        gate = self._gates.setdefault(kind, FairGate(places))
        call, stall = settings.hearhear_call_seconds, settings.hearhear_stall_seconds
        if kind == "ollama":
            # It is silent while it loads a model or serves another call, and sets its own context.
            return ModelClient(spec, provider, gate, Timeouts(call, call, stall), None, endpoint)
        patience = Timeouts(call, stall, stall)
        return ModelClient(
            spec, provider, gate, patience, settings.hearhear_context_tokens, endpoint
        )

    async def _close_idle(self) -> None:
        while idle := next((line for line in self._retired if not line.calls_under_way), None):
            self._retired.remove(idle)
            await idle.close()


def _same_server(one: Endpoint, other: Endpoint) -> bool:
    return (one.provider, one.url) == (other.provider, other.url)
