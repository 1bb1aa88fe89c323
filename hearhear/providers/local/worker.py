"""The child process that fetches a model and runs it.

A process, not a thread: converting holds the GIL, a damaged file can abort llama.cpp, and neither
a download nor a load can be cancelled from within. This can simply be killed.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hearhear.engine.errors import HearhearError, Misconfigured
from hearhear.engine.ports import LoadProgress
from hearhear.i18n import _, in_language
from hearhear.providers.local import choice, names
from hearhear.providers.local.fetching import fetch
from hearhear.providers.local.process import WorkerConfig, WorkerReport


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    reports = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    os.dup2(2, 1)  # Whatever a library prints must not pass for a report.
    config = WorkerConfig.model_validate_json(sys.stdin.buffer.readline())
    watcher = threading.Thread(target=_end_with_parent, daemon=True)
    watcher.start()

    def report(message: WorkerReport) -> None:
        reports.write(message.model_dump_json() + "\n")

    try:
        with in_language(config.locale):
            _server = _serve(config, report)
    except HearhearError as error:
        with in_language(config.locale):
            report(WorkerReport(kind="failed", text=error.translated()))
    except ImportError as error:
        remedy = (
            "Install OpenMP: `apt install libgomp1` on Debian or Ubuntu."
            if "libgomp" in str(error)
            else "Install hearhear's `local` extra again."
        )
        report(
            WorkerReport(kind="failed", text=f"The embedded model can't start ({error}). {remedy}")
        )
    except OSError as error:
        text = (
            f"I can't store the model in {config.models}: {error.strerror or error}. "
            "Make room there, or set HEARHEAR_CACHE to another folder."
        )
        report(WorkerReport(kind="failed", text=text))
    watcher.join()


def _end_with_parent() -> None:
    """The pipe closes however the parent ends, `kill -9` included."""
    os.read(0, 1)
    os._exit(0)


def _serve(config: WorkerConfig, report: Callable[[WorkerReport], None]) -> Any:
    from hearhear.providers.local.runtime import start_server

    def progress(what: str, done: int, total: int | None) -> None:
        report(WorkerReport(kind="progress", text=what, done=done, total=total))

    origin = _default(config, progress) if config.name == names.AUTO else names.parse(config.name)
    path = fetch(origin, config.models, progress)
    _check_is_gguf(path)
    # A size that was set with a hosted model in mind would take all of the memory.
    most = names.CONTEXT_TOKENS if isinstance(origin, names.BuiltIn) else config.context
    try:
        server = start_server(path, config.key, min(config.context, most), config.threads)
    except RuntimeError as error:
        raise Misconfigured(
            f"llama.cpp can't load {path}: it is damaged, of an unknown kind, or too large for "
            "this machine's memory. Delete it and fetch it again, or choose another model."
        ) from error
    report(WorkerReport(kind="ready", text=origin.name, address=server.listening_address))
    return server


def _default(config: WorkerConfig, progress: LoadProgress) -> names.BuiltIn:
    capacity = choice.recall(config.models, config.threads)
    if capacity is None:
        from hearhear.providers.local.speed_test import measure

        progress(_("Timing this machine"), 0, None)
        config.models.mkdir(parents=True, exist_ok=True)
        capacity = measure(config.models, config.threads)
        choice.remember(config.models, config.threads, capacity)
        progress(_("Timing this machine"), 1, 1)
    return choice.choose(capacity)


def _check_is_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            mark = file.read(4)
    except OSError as error:
        raise Misconfigured(f"I can't read {path}: {error.strerror}.") from error
    if mark != b"GGUF":
        raise Misconfigured(f"{path} is not a GGUF model. Download the .gguf file itself.")


if __name__ == "__main__":
    main()
