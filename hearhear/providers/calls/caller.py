"""The engine's way to call models: prose or a shape, with a fallback model behind."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hearhear.engine.errors import HearhearError, ModelError, RetryLater, TooLong
from hearhear.engine.ports import Completion, Meter, ModelInfo, ParsedReply, Preview, Request, Shape
from hearhear.engine.values import Usage
from hearhear.providers.calls.retrying import Call, Value
from hearhear.providers.replies.parsing import read_prose, read_shape

if TYPE_CHECKING:
    from hearhear.providers.calls.pool import ModelPool

logger = logging.getLogger(__name__)

REST = 60
"""A model that is down is passed over for this many first pauses."""


@dataclass(frozen=True)
class PoolCaller:
    pool: "ModelPool"
    tenant: str
    meter: Meter | None
    charge: Callable[[Usage], None] = lambda usage: None

    def billed(self, charge: Callable[[Usage], None]) -> "PoolCaller":
        return replace(self, charge=charge)

    async def prepare(self, spec: str | None) -> ModelInfo:
        spec = self.pool.resolve(spec)
        errors: dict[str, ModelError] = {}
        for model in self._models_for(spec):
            try:
                async with self.pool.use(model) as line:
                    info = await line.prepare()
                return info if model == spec else replace(info, spec=spec)
            except ModelError as error:
                errors[model] = error
                # An outage need not keep a debate from starting. A wrong key or name should.
                if model == spec and not isinstance(error, RetryLater):
                    break
                self._note(spec, model, error)
        raise self._safe(errors[spec])

    async def write(
        self, spec: str, request: Request, preview: Preview | None = None
    ) -> Completion:
        call = self._call(request, lambda text, cut: read_prose(text), preview)
        text, model = await self._run(spec, call)
        return Completion(text, model.spec, call.usage, call.cut)

    async def fill(self, spec: str, request: Request, shape: type[Shape]) -> ParsedReply[Shape]:
        schema = self.pool.schema_of(shape)
        call = self._call(
            replace(request, schema=request.schema or schema),
            lambda text, cut: read_shape(text, shape, schema, cut=cut),
        )
        value, model = await self._run(spec, call)
        return ParsedReply(value, model.spec, call.usage, model.demonstration)

    def _call(
        self, request: Request, read: Callable[[str, bool], Value], preview: Preview | None = None
    ) -> Call[Value]:
        pause, redact = self.pool.settings.hearhear_retry_seconds, self.pool.redact
        return Call(request, read, self.tenant, self.meter, self.charge, pause, redact, preview)

    async def _run(self, spec: str, call: Call[Value]) -> tuple[Value, ModelInfo]:
        spec = self.pool.resolve(spec)
        errors: dict[str, ModelError] = {}
        for model in self._models_for(spec):
            try:
                async with self.pool.use(model) as line:
                    return await call.run(line), await line.prepare()
            except ModelError as error:
                errors[model] = error
                if model == spec and isinstance(error, TooLong):
                    break  # The engine answers that by summarising.
                self._note(spec, model, error)
        raise self._safe(errors[spec])

    def _models_for(self, spec: str) -> tuple[str, ...]:
        """The models to try, in order."""
        if not (named := self.pool.settings.hearhear_fallback_model):
            return (spec,)
        try:
            fallback = self.pool.resolve(named)
        except HearhearError as error:
            logger.warning("HEARHEAR_FALLBACK_MODEL is wrong: %s", error)
            return (spec,)
        if fallback == spec:
            return (spec,)
        down = self.pool.down_until.get(spec, 0) > time.monotonic()
        return (fallback, spec) if down else (spec, fallback)

    def _note(self, spec: str, model: str, error: ModelError) -> None:
        if not self.pool.settings.hearhear_fallback_model:
            return
        logger.warning("%s failed: %s", model, self.pool.redact(str(error)))
        if model == spec and isinstance(error, RetryLater):
            rest = REST * self.pool.settings.hearhear_retry_seconds
            self.pool.down_until[spec] = time.monotonic() + rest

    def _safe(self, error: ModelError) -> ModelError:
        """`error` with no key in it, nor an SDK's exception behind it for a traceback to print."""
        error.args = (self.pool.redact(str(error)),)
        error.__cause__ = error.__context__ = None
        return error
