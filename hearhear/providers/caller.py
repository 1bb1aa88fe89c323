"""The engine's way to call models: prose or a shape, with a fallback model behind."""

import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from hearhear.engine.errors import HearhearError, ModelError, RetryLater, TooLong
from hearhear.engine.ports import Completion, Filled, Meter, ModelInfo, Preview, Request, Shape
from hearhear.providers.calling import Call, Value
from hearhear.providers.line import Line
from hearhear.providers.reading import read_prose, read_shape
from hearhear.settings import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PoolCaller:
    use: Callable[[str], AbstractAsyncContextManager[Line]]
    resolve: Callable[[str | None], str]
    redact: Callable[[str], str]
    schema_of: Callable[[type[BaseModel]], dict[str, Any]]
    settings: Settings
    tenant: str
    meter: Meter | None

    async def prepare(self, spec: str | None) -> ModelInfo:
        spec = self.resolve(spec)
        try:
            async with self.use(spec) as line:
                return await line.prepare()
        except RetryLater as error:
            # An outage need not keep a debate from starting. A wrong key or name should.
            try:
                async with self.use(self._fallback(spec, error)) as line:
                    return replace(await line.prepare(), spec=spec)
            except HearhearError:
                raise self._safe(error) from None
        except ModelError as error:
            raise self._safe(error) from None

    async def write(
        self, spec: str, request: Request, preview: Preview | None = None
    ) -> Completion:
        call = self._call(request, lambda text, cut: read_prose(text), preview)
        text, model = await self._run(spec, call)
        return Completion(text, model, call.usage, call.cut)

    async def fill(self, spec: str, request: Request, shape: type[Shape]) -> Filled[Shape]:
        schema = self.schema_of(shape)
        call = self._call(
            replace(request, schema=request.schema or schema),
            lambda text, cut: read_shape(text, shape, schema, cut=cut),
        )
        value, model = await self._run(spec, call)
        return Filled(value, model, call.usage)

    def _call(
        self, request: Request, read: Callable[[str, bool], Value], preview: Preview | None = None
    ) -> Call[Value]:
        pause = self.settings.hearhear_retry_seconds
        return Call(request, read, self.tenant, self.meter, pause, self.redact, preview)

    async def _run(self, spec: str, call: Call[Value]) -> tuple[Value, str]:
        spec = self.resolve(spec)
        try:
            return await self._run_on(spec, call)
        except ModelError as error:
            try:
                return await self._run_on(self._fallback(spec, error), call)
            except ModelError as second:
                if second is not error:
                    logger.warning("The fallback failed too: %s", self.redact(str(second)))
            failure = self._safe(error)
        raise failure from None

    async def _run_on(self, spec: str, call: Call[Value]) -> tuple[Value, str]:
        async with self.use(spec) as line:
            return await call.run(line), line.spec

    def _fallback(self, spec: str, error: ModelError) -> str:
        """The model that takes over. Raises `error` if none should."""
        named = self.settings.hearhear_fallback_model
        # The engine answers TooLong by summarising.
        if not named or isinstance(error, TooLong):
            raise error
        try:
            fallback = self.resolve(named)
        except HearhearError as wrong:
            logger.warning("HEARHEAR_FALLBACK_MODEL is wrong: %s", wrong)
            raise error from None
        if fallback == spec:
            raise error
        logger.warning("%s %s takes over.", self.redact(str(error)), fallback)
        return fallback

    def _safe(self, error: ModelError) -> ModelError:
        """`error` with no key in it, nor an SDK's exception behind it for a traceback to print."""
        error.args = (self.redact(str(error)),)
        error.__cause__ = error.__context__ = None
        return error
