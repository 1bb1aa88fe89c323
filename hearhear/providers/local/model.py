"""The `local` provider: streams replies from the embedded model's process."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hearhear.engine.demo.small_models import CAPABLE_PARAMETERS, DEMONSTRATION_PARAMETERS
from hearhear.engine.errors import RetryLater
from hearhear.engine.ports import Finish, LoadProgress, ModelInfo, Request
from hearhear.i18n import N_, _
from hearhear.providers.local import choice, names, protocol
from hearhear.providers.local.process import ModelProcess, WorkerConfig, start_worker
from hearhear.settings import Settings

if TYPE_CHECKING:
    import aiohttp

_STOPPED = N_("The embedded model stopped in mid-reply, perhaps for lack of memory.")


def resolve_name(name: str | None, settings: Settings) -> str:
    """The model's full name. The default is `auto` until this machine has been timed."""
    if name and name.strip().lower() != names.AUTO:
        return names.parse(name).name
    capacity = choice.recall(models_folder(settings), settings.hearhear_local_threads)
    return choice.choose(capacity).name if capacity else names.AUTO


@dataclass(frozen=True)
class _LoadedModel:
    worker: ModelProcess
    session: "aiohttp.ClientSession"
    info: ModelInfo


class LocalModel:
    """Answers one call at a time, and reads only what follows a prefix that it has already read."""

    def __init__(
        self, name: str | None, settings: Settings, progress: LoadProgress | None = None
    ) -> None:
        self._config = WorkerConfig(
            name=resolve_name(name, settings),
            models=models_folder(settings),
            key=secrets.token_urlsafe(),
            context=settings.hearhear_context_tokens or names.CONTEXT_TOKENS,
            threads=settings.hearhear_local_threads,
        )
        self._progress = progress
        self._loaded: _LoadedModel | None = None
        self._loading = asyncio.Lock()
        self._turn = asyncio.Lock()

    async def prepare(self) -> ModelInfo:
        return (await self._load()).info

    async def stream(self, request: Request) -> AsyncIterator[str | Finish]:
        """Yields empty text while it reads the prompt, to show that it has not stalled."""
        import aiohttp

        async with self._turn:
            loaded = await self._load()
            body = protocol.chat_body(request, loaded.info.demonstration)
            try:
                # Leaving this block early hangs up, which makes llama.cpp drop the call.
                async with loaded.session.post("/v1/chat/completions", json=body) as response:
                    async for piece in _pieces(response, protocol.beginning(request)):
                        yield piece
            except aiohttp.ClientError as error:
                await self.close()
                raise RetryLater(_(_STOPPED)) from error

    async def close(self) -> None:
        loaded, self._loaded = self._loaded, None
        if loaded:
            await loaded.worker.stop()
            await loaded.session.close()

    async def _load(self) -> _LoadedModel:
        async with self._loading:
            if self._loaded is None or not self._loaded.worker.alive:
                await self.close()
                worker = await start_worker(self._config, self._progress)
                self._loaded = await _connect(worker, self._config.key)
            return self._loaded


def models_folder(settings: Settings) -> Path:
    return settings.hearhear_cache.expanduser().absolute() / "models"


async def _connect(worker: ModelProcess, key: str) -> _LoadedModel:
    import aiohttp

    session = aiohttp.ClientSession(
        worker.address,
        headers={"Authorization": f"Bearer {key}"},
        timeout=aiohttp.ClientTimeout(),
        connector=aiohttp.TCPConnector(force_close=True),
    )
    try:
        async with session.get("/v1/models", raise_for_status=True) as response:
            facts = (await response.json())["data"][0]["meta"]
    except BaseException as error:
        await worker.stop()
        await session.close()
        if isinstance(error, aiohttp.ClientError):
            raise RetryLater(_("The embedded model loaded, but does not answer.")) from error
        raise
    small = facts["n_params"] < DEMONSTRATION_PARAMETERS
    notice = _(
        "{model} is speaking, a small demonstration model. For a real debate, set "
        "OPENAI_API_KEY, GEMINI_API_KEY, ANTHROPIC_API_KEY or OLLAMA_MODEL.",
        model=names.parse(worker.name).title,
    )
    context = min(facts["n_ctx"], facts["n_ctx_train"])
    info = ModelInfo(
        f"local:{worker.name}",
        context,
        small,
        notice if small else "",
        mid_sized=facts["n_params"] < CAPABLE_PARAMETERS,
    )
    return _LoadedModel(worker, session, info)


async def _pieces(response: "aiohttp.ClientResponse", begin: str) -> AsyncIterator[str | Finish]:
    if not response.ok:
        raise protocol.failure((await response.json())["error"])
    async for line in response.content:
        if not line.startswith(b"data: {"):
            continue
        chunk = json.loads(line.removeprefix(b"data: ").decode(errors="replace"))
        if "error" in chunk:
            raise protocol.failure(chunk["error"])
        reply = chunk["choices"][0]
        text = reply["delta"].get("content") or ""
        if text and begin:
            # llama.cpp repeats the beginning in some kinds of reply, and not in others.
            text, begin = begin + text.removeprefix(begin), ""
        yield text
        if reply["finish_reason"]:
            yield protocol.finish(chunk)
            return
    raise RetryLater(_(_STOPPED))
