"""hearhear and the model's stand-in, each as a process of its own."""

import asyncio
import json
import os
import signal
import socket
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).parent.parent
_NEVER_PASSED_ON = (
    "HEARHEAR_", "OPENAI_", "AZURE_", "GEMINI_", "GOOGLE_", "ANTHROPIC_", "OLLAMA_", "DISCORD_",
    "SLACK_", "LANGCHAIN_", "LANGSMITH_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",
)  # fmt: skip
NO_LIMITS = {
    "HEARHEAR_DEBATES_PER_CHANNEL": "1000000",
    "HEARHEAR_DEBATES_PER_HOUR": "1000000",
    "HEARHEAR_DAILY_TOKENS": "1000000000000",
    "HEARHEAR_CONCURRENT_CALLS": "4000",
}
"""So high that none is reached, yet each is still checked."""


def environment(folder, *settings):
    """Free of the developer's own keys, so that a benchmark can reach only its stand-ins."""
    kept = {k: v for k, v in os.environ.items() if not k.upper().startswith(_NEVER_PASSED_ON)}
    kept |= {"PYTHONPATH": str(ROOT), "HEARHEAR_DATABASE": str(Path(folder) / "hearhear.db")}
    for more in settings:
        kept |= more
    return kept


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


@asynccontextmanager
async def model_standin(**options):
    """Gives its `url` and the `env` that points hearhear at it."""
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "testkit.standins.models", *flags, cwd=ROOT, stdout=-1
    )
    try:
        yield json.loads(await process.stdout.readline())
    finally:
        process.kill()
        await process.wait()


class Hearhear:
    """`hearhear serve` or `hearhear worker`, logging to `<command>.log` in `folder`."""

    def __init__(self, command, folder, env):
        self._command, self._folder, self._env = command, Path(folder), env

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def start(self):
        port = ["--port", str(free_port())] if self._command == "serve" else []
        with (self._folder / f"{self._command}.log").open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "hearhear", self._command, *port),
                cwd=self._folder,
                env=self._env,
                stdout=log,
                stderr=log,
            )

    async def kill(self):
        with suppress(ProcessLookupError):
            self.process.send_signal(signal.SIGKILL)
        await self.process.wait()

    def require_alive(self):
        if self.process.returncode is not None:
            log = (self._folder / f"{self._command}.log").read_text()[-3000:]
            raise RuntimeError(f"`hearhear {self._command}` ended by itself:\n{log}")
