"""Reads what the user types, without blocking the event loop."""

import asyncio
import atexit
import contextlib
import os
import select
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

from hearhear.adapters.terminal.display.text import printable
from hearhear.engine.errors import InputError
from hearhear.engine.text.decoding import decode
from hearhear.i18n import _, sentences


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


class Keyboard:
    def __init__(self) -> None:
        self._edits = is_interactive() and sys.stdout.isatty() and _allow_editing()

    async def read(self, prompt: str) -> str | None:
        """The next line that is not blank, or a whole paste. None at the end of the input."""
        while True:
            reading: Future[str | None] = Future()
            reading.set_running_or_notify_cancel()
            # A daemon, because a read cannot be cancelled and must not hold up the exit.
            threading.Thread(
                target=self._wait, args=(reading, printable(prompt)), daemon=True
            ).start()
            typed = await asyncio.wrap_future(reading)
            if typed is None or typed.strip():
                return typed and typed.strip()

    def _wait(self, reading: "Future[str | None]", prompt: str) -> None:
        try:
            lines = [self._line(prompt)]
            with contextlib.suppress(EOFError):
                while _paste_goes_on():
                    lines.append(self._line(""))
            reading.set_result("\n".join(lines))
        except (EOFError, OSError):
            reading.set_result(None)
        except Exception as error:
            reading.set_exception(error)

    def _line(self, prompt: str) -> str:
        if self._edits:
            return input(prompt)
        print(prompt, end="" if is_interactive() else "\n", file=sys.stderr, flush=True)
        # Unbuffered: Python aborts if it exits while a thread holds the lock of `sys.stdin`.
        with open(0, "rb", buffering=0, closefd=False) as stream:
            line = stream.readline()
        if not line:
            raise EOFError
        return decode(line, "stdin").rstrip("\n")


async def text_or_file(text: str) -> str:
    """`@FILE` stands for the text of that file, `@-` for standard input, and `@@` for `@`."""
    if not text.startswith("@") or text.startswith("@@"):
        return text.removeprefix("@")
    from hearhear.transcripts.documents import MAX_BYTES, read_document

    if text == "@-":
        return await read_document("stdin", sys.stdin.buffer.read(MAX_BYTES + 1))
    path = typed_path(text[1:])
    try:
        with path.open("rb") as file:
            return await read_document(path.name, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(
            sentences(
                _("I can't read {file}: {reason}.", file=text[1:200], reason=error.strerror),
                _("For text that begins with @, write @@."),
            )
        ) from error


def typed_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's own raises for an unknown user


def _paste_goes_on() -> bool:
    return (
        sys.platform != "win32" and is_interactive() and bool(select.select([0], [], [], 0.05)[0])
    )


def _allow_editing() -> bool:
    """Turns on line editing, which also lifts the terminal's limit on the length of a line."""
    try:
        import readline  # noqa: F401 - importing it is what changes `input`
        import termios
    except ImportError:
        return False
    # An exit in mid-line would otherwise leave the terminal with no echo.
    atexit.register(termios.tcsetattr, 0, termios.TCSANOW, termios.tcgetattr(0))
    return True
