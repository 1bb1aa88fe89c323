"""A plain function as a model."""

import asyncio
import inspect
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Iterator
from typing import Any

from hearhear.engine.errors import Misconfigured, ModelError
from hearhear.engine.ports import Finish, ModelInfo, Request
from hearhear.engine.values import Usage, estimate_tokens
from hearhear.providers.apis.prompting import chat_messages

ModelFunction = Callable[..., str | Awaitable[str] | Iterable[str] | AsyncIterable[str]]

_END = object()


class FunctionModel:
    """Implements `Provider`, so the function gets the same retries and JSON repair as any model."""

    def __init__(self, function: ModelFunction, spec: str, context_tokens: int) -> None:
        self._function = function
        self._info = ModelInfo(spec, context_tokens)

    async def prepare(self) -> ModelInfo:
        return self._info

    async def stream(self, request: Request) -> AsyncIterator[str | Finish]:
        messages, reply = chat_messages(request, schema_sent=False), ""
        prompt_tokens = sum(estimate_tokens(message["content"]) for message in messages)
        try:
            async for piece in self._call(messages, request):
                if not isinstance(piece, str):
                    kind = type(piece).__name__
                    raise Misconfigured(f"{self._info.spec} must return text, not {kind}.")
                reply += piece
                yield piece
        except ModelError:
            raise
        except Exception as error:
            raise ModelError(f"{self._info.spec} raised {error!r}.") from error
        yield Finish(
            Usage(calls=1, input_tokens=prompt_tokens, output_tokens=estimate_tokens(reply))
        )

    async def close(self) -> None:
        """The function is its owner's to close."""

    async def _call(self, messages: list[dict[str, str]], request: Request) -> AsyncIterator[Any]:
        asked = inspect.signature(self._function).parameters
        extras = {
            name: getattr(request, name)
            for name in ("schema", "temperature", "max_tokens")
            if name in asked
        }
        # In a thread, so that a blocking function does not hold up the other side's speech.
        result: Any = await asyncio.to_thread(self._function, messages, **extras)
        if inspect.isawaitable(result):
            result = await result
        if isinstance(result, AsyncIterable):
            async for piece in result:
                yield piece
        elif isinstance(result, Iterator | list | tuple):
            pieces = iter(result)
            while (piece := await asyncio.to_thread(next, pieces, _END)) is not _END:
                yield piece
        else:
            yield result
