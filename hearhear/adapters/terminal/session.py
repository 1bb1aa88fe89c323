"""One command's settings, logging, screen and bot, and its clean exit on a signal."""

import asyncio
import contextlib
import getpass
import logging
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

from hearhear.adapters.terminal.display.screen import Screen
from hearhear.adapters.terminal.display.text import printable
from hearhear.adapters.terminal.logs import HALT_LOGGER, Redactor
from hearhear.bot.platform.scope import TERMINAL, Invocation, Member, Place
from hearhear.i18n import _
from hearhear.settings import Settings, load_settings

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

Result = TypeVar("Result")

# Docker kills a container 10 s after asking it to stop.
_GRACE_SECONDS = 8


class Interrupted(Exception):
    def __init__(self, signal_number: int) -> None:
        self.status = 128 + signal_number


class Session:
    def __init__(self, redactor: Redactor, *, as_json: bool = False) -> None:
        self.settings: Settings = load_settings()
        self.redactor = redactor
        redactor.hide(self.settings.secrets())
        self.as_json = as_json
        self.screen = _open_screen(sys.stderr if as_json else sys.stdout)
        self.invocation = Invocation(Place(TERMINAL), Member("terminal", _user(), manager=True))
        if self.settings.hearhear_log_level == "DEBUG":
            self.log_as_service()

    def log_as_service(self) -> None:
        self.redactor.stamped = True
        for name in ("hearhear", HALT_LOGGER):
            logging.getLogger(name).setLevel(self.settings.hearhear_log_level)

    @contextlib.asynccontextmanager
    async def bot(self) -> AsyncIterator["Bot"]:
        from hearhear.wiring import open_bot

        try:
            async with open_bot(self.settings, progress=self.screen.download) as bot:
                self.redactor.redact_more = bot.models.redact
                yield bot
        finally:
            self.screen.idle()

    def notice(self, text: str) -> None:
        """Print to standard error something that is no part of the result."""
        self.screen.idle()
        print(self.redactor.redact(printable(text)), file=sys.stderr, flush=True)

    def save(self, name: str, content: bytes) -> None:
        """Leaves a file of that name as it is: the user may have edited it."""
        path = Path(Path(name).name)
        try:
            with path.open("xb") as file:
                file.write(content)
            self.notice(_("Saved {file}.", file=path))
        except OSError as error:
            self.notice(_("{file} was not saved: {reason}.", file=path, reason=error.strerror))


def run_to_end(work: Coroutine[Any, Any, Result]) -> Result:
    """Raises `Interrupted` after Ctrl-C or SIGTERM, once `work` has cleaned up."""
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        if received:
            os._exit(128 + number)
        received.append(number)
        # A busy loop, or a thread that is downloading or deep in a model, cannot be cancelled.
        deadline = threading.Timer(_GRACE_SECONDS, _give_up, [number])
        deadline.daemon = True
        deadline.start()

    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(work)
        with contextlib.suppress(NotImplementedError):  # Windows
            for number in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(number, task.cancel)
                # The loop still hears of the signal, but this handler does not wait for it.
                signal.signal(number, interrupt)
        try:
            return loop.run_until_complete(task)
        except asyncio.CancelledError:
            raise Interrupted(received[0] if received else signal.SIGINT) from None


def _open_screen(stream: TextIO) -> Screen:
    if stream.isatty() and os.environ.get("TERM") != "dumb":
        from hearhear.adapters.terminal.display.colour import ColourScreen

        return ColourScreen(stream)
    return Screen(stream)


def _give_up(number: int) -> None:
    logging.getLogger(__name__).warning("Leaving unfinished work behind. What is stored is safe.")
    os._exit(128 + number)


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return _("You")
