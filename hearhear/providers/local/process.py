"""Starts and stops the child process that runs the embedded model."""

import asyncio
import logging
import os
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from hearhear.engine.errors import Misconfigured
from hearhear.engine.ports import LoadProgress
from hearhear.engine.values import Frozen
from hearhear.i18n import ENGLISH, _, current_locale

logger = logging.getLogger(__name__)

_EXTRA = ("xllamacpp", "gguf", "huggingface_hub", "numpy")


class WorkerConfig(Frozen):
    """What the worker is told at its start, as one line of JSON."""

    name: str
    models: Path
    key: str
    context: int
    threads: int | None
    locale: str = ENGLISH
    """Of its reports."""


class WorkerReport(Frozen):
    """One line of JSON from the worker."""

    kind: Literal["progress", "ready", "failed"]
    text: str
    """What is being done, the name of the model that is ready, or what went wrong."""
    done: int = 0
    total: int | None = None
    address: str = ""


@dataclass(frozen=True)
class ModelProcess:
    process: asyncio.subprocess.Process
    name: str
    address: str

    @property
    def alive(self) -> bool:
        return self.process.returncode is None

    async def stop(self) -> None:
        await _kill(self.process)


async def start_worker(config: WorkerConfig, progress: LoadProgress | None) -> ModelProcess:
    """Returns once the model is loaded. Cancelling it ends the download or the load at once."""
    if not all(map(find_spec, _EXTRA)):
        raise Misconfigured(
            _(
                "The embedded model is not installed. Install hearhear with its `local` extra "
                '(`pip install ".[local]"` in its folder), or set a key such as '
                "OPENAI_API_KEY."
            )
        )
    with tempfile.TemporaryFile() as stderr:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "hearhear.providers.local.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=stderr,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        try:
            ready = await _follow(process, config, progress)
        except BaseException:
            await _kill(process)
            stderr.seek(0)
            logger.debug("llama.cpp said: %s", stderr.read()[-4000:].decode(errors="replace"))
            raise
    return ModelProcess(process, ready.text, ready.address)


async def _follow(
    process: asyncio.subprocess.Process, config: WorkerConfig, progress: LoadProgress | None
) -> WorkerReport:
    assert process.stdin and process.stdout
    config = config.model_copy(update={"locale": current_locale()})
    process.stdin.write(config.model_dump_json().encode() + b"\n")
    doing = ""
    async for line in process.stdout:
        report = WorkerReport.model_validate_json(line)
        if report.kind == "ready":
            return report
        if report.kind == "failed":
            raise Misconfigured(report.text)
        if progress:
            progress(report.text, report.done, report.total)
        elif report.text != doing:
            logger.info("%s", doing := report.text)
    raise Misconfigured(
        _(
            "The embedded model ended while loading (status {status}), most likely for "
            "lack of memory or from a damaged file. HEARHEAR_LOG_LEVEL=DEBUG shows what "
            "it said.",
            status=str(await process.wait()),
        )
    )


async def _kill(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate(b"")  # Closes the pipes, too.
