"""Calls models for the engine, for prose or JSON, and turns to the fallback model on failure."""

import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from functools import lru_cache

from hearhear.engine.errors import HearhearError, ModelError, RetryLater, TooLong
from hearhear.engine.ports import Completion, Meter, ModelInfo, ParsedReply, Preview, Request, Shape
from hearhear.engine.values import Usage
from hearhear.providers.calls.client import ModelClient
from hearhear.providers.calls.retrying import Call, Value
from hearhear.providers.redaction import redact_error
from hearhear.providers.replies.parsing import read_prose, read_shape
from hearhear.settings import Settings

logger = logging.getLogger(__name__)

COOLDOWN_PAUSES = 60
"""A model that is down is skipped for this many times `HEARHEAR_RETRY_SECONDS`."""

_schema_of = lru_cache(256)(lambda shape: shape.model_json_schema())


@dataclass(frozen=True)
class PoolCaller:
    settings: Settings
    resolve: Callable[[str | None], str]
    use: Callable[[str], AbstractAsyncContextManager[ModelClient]]
    redact: Callable[[str], str]
    down_until: dict[str, float]
    """By model: until when its calls go straight to the fallback. All callers share it."""
    tenant: str
    meter: Meter | None
    charge: Callable[[Usage], None] = lambda usage: None

    def billed(self, charge: Callable[[Usage], None]) -> "PoolCaller":
        return replace(self, charge=charge)

    async def prepare(self, spec: str | None) -> ModelInfo:
        spec = self.resolve(spec)
        # An outage need not keep a debate from starting. A wrong key or name should.
        info, _, by_fallback = await self._with_fallback(
            spec, ModelClient.prepare, lambda error: isinstance(error, RetryLater)
        )
        return replace(info, spec=spec) if by_fallback else info

    async def write(
        self, spec: str, request: Request, preview: Preview | None = None
    ) -> Completion:
        call = self._call(request, lambda text, cut: read_prose(text), preview)
        text, model = await self._run(spec, call)
        return Completion(text, model.spec, call.usage, call.cut)

    async def fill(self, spec: str, request: Request, shape: type[Shape]) -> ParsedReply[Shape]:
        schema = _schema_of(shape)
        call = self._call(
            replace(request, schema=request.schema or schema),
            lambda text, cut: read_shape(text, shape, schema, cut=cut),
        )
        value, model = await self._run(spec, call)
        return ParsedReply(value, model.spec, call.usage, model.demonstration)

    def _call(
        self, request: Request, read: Callable[[str, bool], Value], preview: Preview | None = None
    ) -> Call[Value]:
        pause, redact = self.settings.hearhear_retry_seconds, self.redact
        return Call(request, read, self.tenant, self.meter, self.charge, pause, redact, preview)

    async def _run(self, spec: str, call: Call[Value]) -> tuple[Value, ModelInfo]:
        # The engine answers a prompt that is too long by summarising.
        value, info, _ = await self._with_fallback(
            self.resolve(spec), call.run, lambda error: not isinstance(error, TooLong)
        )
        return value, info

    async def _with_fallback(
        self,
        spec: str,
        action: Callable[[ModelClient], Awaitable[Value]],
        falls_back: Callable[[ModelError], bool],
    ) -> tuple[Value, ModelInfo, bool]:
        """The action's result, the model that gave it, and whether that was the fallback."""
        errors: dict[str, ModelError] = {}
        for model in self._models_for(spec):
            try:
                async with self.use(model) as client:
                    return await action(client), await client.prepare(), model != spec
            except ModelError as error:
                errors[model] = error
                if model == spec and not falls_back(error):
                    break
                self._record_failure(spec, model, error)
        # No key may show in it, nor in an SDK's exception that a traceback would print.
        first = errors[spec]
        redact_error(first, self.redact)
        first.__cause__ = first.__context__ = None
        raise first

    def _models_for(self, spec: str) -> tuple[str, ...]:
        """The models to try, in order."""
        if not (named := self.settings.hearhear_fallback_model):
            return (spec,)
        try:
            fallback = self.resolve(named)
        except HearhearError as error:
            logger.warning("HEARHEAR_FALLBACK_MODEL is wrong: %s", error)
            return (spec,)
        if fallback == spec:
            return (spec,)
        down = self.down_until.get(spec, 0) > time.monotonic()
        return (fallback, spec) if down else (spec, fallback)

    def _record_failure(self, spec: str, model: str, error: ModelError) -> None:
        if not self.settings.hearhear_fallback_model:
            return
        logger.warning("%s failed: %s", model, self.redact(str(error)))
        if model == spec and isinstance(error, RetryLater):
            cooldown = COOLDOWN_PAUSES * self.settings.hearhear_retry_seconds
            self.down_until[spec] = time.monotonic() + cooldown
