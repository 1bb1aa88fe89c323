"""Every model that this process calls, opened on first use."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from importlib import import_module

from hearhear.engine.errors import HearhearError, InputError, ModelError
from hearhear.engine.ports import Address, LoadProgress, Meter, ModelInfo, Provider, Request, Turn
from hearhear.i18n import _
from hearhear.providers.apis import endpoints
from hearhear.providers.apis.endpoints import SERVICES, Endpoint, endpoint_for
from hearhear.providers.apis.faults import RequestAdjusted
from hearhear.providers.calls.caller import PoolCaller
from hearhear.providers.calls.client import ModelClient, ReceivedReply, Timeouts
from hearhear.providers.calls.fairness import FairSemaphore
from hearhear.providers.calls.switches import Switches
from hearhear.providers.local.model import LocalModel, resolve_name
from hearhear.providers.redaction import redact, redact_error
from hearhear.settings import Settings

# Ollama queues what it cannot serve, where the wait is not fair and counts against the deadline.
_OLLAMA_SLOTS = 4


class ModelPool:
    def __init__(self, settings: Settings, progress: LoadProgress | None = None) -> None:
        self.settings = settings
        self._progress = progress
        self._default = settings.hearhear_model or endpoints.default_provider(settings)
        self._secrets = set(settings.secrets())
        self._registered: set[str] = set()
        self._clients: dict[str | Endpoint, ModelClient] = {}
        """By endpoint, or by name for a model in this process."""
        self._retired: list[ModelClient] = []
        self._semaphores: dict[str, FairSemaphore] = {}
        self._opening = asyncio.Lock()
        self._switches = Switches(settings)
        self._down_until: dict[str, float] = {}

    def register(self, spec: str, provider: Provider) -> None:
        """Serve `spec` from `provider`, which the pool closes in the end."""
        self._registered.add(spec)
        self._install(spec, self._wrap(spec, provider))

    def resolve(self, spec: str | None) -> str:
        spec = (spec or "").strip() or self._default
        if spec in self._clients:
            return spec
        provider, _colon, name = (part.strip() for part in spec.partition(":"))
        if provider.lower() == "local":
            return f"local:{resolve_name(name or None, self.settings)}"
        return endpoints.full_spec(spec, self.settings)

    def configured(self) -> bool:
        """Whether the default model has a name, and the key and address that it needs."""
        try:
            self._target(self.resolve(None))
        except HearhearError:
            return False
        return True

    def redact(self, text: str) -> str:
        return redact(text, self._secrets)

    def addresses(self) -> dict[str, Address]:
        def address(provider: str) -> Address:
            switched = self._switches.latest(provider)
            given = switched.url if switched and switched.url_from_request else ""
            return Address(
                endpoints.shown(endpoints.configured_url(provider, self.settings), path=False),
                endpoints.shown(given, path=True),
            )

        return {provider: address(provider) for provider in SERVICES}

    def caller(
        self, tenant: str = "", meter: Meter | None = None, as_of: float | None = None
    ) -> PoolCaller:
        use = partial(self.use, as_of=as_of)
        return PoolCaller(
            self.settings, self.resolve, use, self.redact, self._down_until, tenant, meter
        )

    async def switch(
        self,
        spec: str,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        reset: bool = False,
    ) -> ModelInfo:
        spec = self.resolve(spec)
        endpoint = self._requested(spec, api_key, base_url, reset)
        async with self._candidate(spec, endpoint) as client:
            info = await client.prepare()
            if client.endpoint:  # A server can list a model that it will not run.
                await _tiny_call(client)
            if endpoint is not None:
                self._adopt(endpoint, client)
        self._default = spec
        self._down_until.pop(spec, None)
        await self._close_idle()
        return info

    async def probe(
        self,
        spec: str | None,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        reset: bool = False,
    ) -> ModelInfo:
        spec = self.resolve(spec)
        async with self._candidate(spec, self._requested(spec, api_key, base_url, reset)) as client:
            info = await client.prepare()
            await _tiny_call(client)
            return info

    async def close(self) -> None:
        clients = {*self._clients.values(), *self._retired}
        self._clients, self._retired = {}, []
        await asyncio.gather(*(client.close() for client in clients))

    def _requested(
        self, spec: str, api_key: str | None, base_url: str | None, reset: bool
    ) -> Endpoint | None:
        """The endpoint that a request describes, unless it means the one in use."""
        if not (reset or (api_key or "").strip() or (base_url or "").strip()):
            return None
        if spec in self._registered or spec.partition(":")[0] not in SERVICES:
            if (base_url or "").strip():
                raise InputError(
                    _("{model} runs in this process, and takes no base URL.", model=spec),
                    "base_url",
                )
            return None
        return endpoint_for(spec, self.settings, api_key, base_url)

    @asynccontextmanager
    async def _candidate(self, spec: str, endpoint: Endpoint | None) -> AsyncIterator[ModelClient]:
        """A client to try out. One opened for `endpoint` is closed again unless it was adopted."""
        fresh = await self._connect(endpoint) if endpoint else None
        try:
            async with nullcontext(fresh) if fresh else self.use(spec) as client:
                yield client
        except ModelError as error:
            secrets = [*self._secrets, endpoint.key if endpoint else ""]
            redact_error(error, partial(redact, secrets=secrets))
            raise error from None
        finally:
            if fresh is not None and fresh not in self._clients.values():
                await fresh.close()

    def _adopt(self, endpoint: Endpoint, client: ModelClient) -> None:
        self._secrets.add(endpoint.key)
        self._switches.add(endpoint)
        # A debate that stays at an earlier address connects to it again.
        for target in list(self._clients):
            if isinstance(target, Endpoint) and target.provider == endpoint.provider:
                self._retired.append(self._clients.pop(target))
        self._install(endpoint, client)

    def _install(self, target: str | Endpoint, client: ModelClient) -> None:
        if target in self._clients:
            self._retired.append(self._clients[target])
        self._clients[target] = client

    def _target(self, spec: str, as_of: float | None = None) -> str | Endpoint:
        in_process = spec in self._registered or spec.startswith("local:")
        return spec if in_process else self._switches.endpoint(spec, as_of)

    @asynccontextmanager
    async def use(self, spec: str, as_of: float | None = None) -> AsyncIterator[ModelClient]:
        """The client for `spec`, which stays open meanwhile even if a switch replaces it."""
        target = self._target(spec, as_of)
        client = self._clients.get(target) or await self._open(target)
        client.calls_under_way += 1
        try:
            yield client
        except ModelError:
            # Names come from people: clients for models that don't exist must not pile up.
            never_worked = client.info is None and spec not in self._registered
            if never_worked and self._clients.get(target) is client:
                self._retired.append(self._clients.pop(target))
            raise
        finally:
            client.calls_under_way -= 1
            if client.info is not None and client.info.spec != spec:  # "local:auto" has chosen.
                self._clients.setdefault(client.info.spec, client)
            await self._close_idle()

    async def _open(self, target: str | Endpoint) -> ModelClient:
        async with self._opening:
            if target not in self._clients:
                self._clients[target] = await self._new_client(target)
            return self._clients[target]

    async def _new_client(self, target: str | Endpoint) -> ModelClient:
        if isinstance(target, Endpoint):
            return await self._connect(target)
        name = target.removeprefix("local:")
        return self._wrap(target, LocalModel(name, self.settings, self._progress))

    async def _connect(self, endpoint: Endpoint) -> ModelClient:
        module, name = endpoint.service.model_class.split(".")
        # Importing an SDK takes a second or more, in which commands must still be answered.
        loaded = await asyncio.to_thread(import_module, f"hearhear.providers.apis.{module}")
        return self._wrap(endpoint.spec, getattr(loaded, name)(endpoint, self.settings), endpoint)

    def _wrap(self, spec: str, provider: Provider, endpoint: Endpoint | None = None) -> ModelClient:
        kind, settings = spec.partition(":")[0], self.settings
        slots, context = settings.hearhear_concurrent_calls, settings.hearhear_context_tokens
        call, stall = settings.hearhear_call_seconds, settings.hearhear_stall_seconds
        timeouts: Timeouts | None = Timeouts(call, stall, stall)
        if kind == "local":
            # It writes one reply at a time, so the queue is here, where it is fair.
            slots, timeouts, context = 1, None, None
        elif kind == "ollama":
            # It is silent while it loads a model or serves another call, and sets its own context.
            timeouts, context = Timeouts(call, call, stall), None
            if "hearhear_concurrent_calls" not in settings.model_fields_set:
                slots = _OLLAMA_SLOTS
        semaphore = self._semaphores.setdefault(kind, FairSemaphore(slots))
        return ModelClient(spec, provider, semaphore, timeouts, context, endpoint)

    async def _close_idle(self) -> None:
        while idle := next((old for old in self._retired if not old.calls_under_way), None):
            self._retired.remove(idle)
            await idle.close()


async def _tiny_call(client: ModelClient) -> None:
    request = Request("", (Turn("user", "Reply with one word: ready"),), max_tokens=16)
    while True:
        try:
            await client.attempt(request, ReceivedReply(), None)
        except RequestAdjusted:
            continue
        return
