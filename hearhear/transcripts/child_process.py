"""Runs a file's reader in a child process, under a cap on memory and time."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from hearhear.engine.errors import InputError
from hearhear.i18n import Message, _, sentences

MAX_AT_ONCE = 2
_START = f"from {__name__} import _serve; _serve()"
_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()

Result = TypeVar("Result")


class Caps(NamedTuple):
    megabytes: int
    seconds: int


async def read_in_child(name: str, read: Callable[[], Result], caps: Caps) -> Result:
    """Calls `read`, which must be picklable. `name` is the file's, for the errors."""
    advice = _("Save it as plain text, or give a part of it.")
    async with _slots.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(MAX_AT_ONCE)):
        try:
            async with asyncio.timeout(caps.seconds):
                output = await _run(pickle.dumps((read, caps)))
        except TimeoutError:
            fault = _("{file} takes over {seconds} s to read.", file=name, seconds=caps.seconds)
            raise InputError(sentences(fault, advice)) from None
    result: Result | Exception = pickle.loads(output) if output else MemoryError()
    if isinstance(result, MemoryError):
        fault = _(
            "{file} takes over {megabytes} MB of memory to read.",
            file=name,
            megabytes=caps.megabytes,
        )
        raise InputError(sentences(fault, advice))
    if isinstance(result, Exception):
        raise result
    return result


async def _run(job: bytes) -> bytes:
    """The child's output, or nothing if it died, as it does when C code runs out of memory."""
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", _START),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
    try:
        output, _errors = await child.communicate(job)
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    return b"" if child.returncode else output


def _serve() -> None:
    read, caps = pickle.load(sys.stdin.buffer)
    output, sys.stdout = sys.stdout.buffer, sys.stderr  # A library's print would spoil the answer.
    # Windows has no such limits, and macOS may refuse the second. The parent's time-out remains.
    with suppress(ImportError, ValueError):
        import resource

        # This one ends a child whose parent was killed.
        resource.setrlimit(resource.RLIMIT_CPU, (caps.seconds + 1,) * 2)
        resource.setrlimit(resource.RLIMIT_AS, (caps.megabytes * 10**6,) * 2)
    try:
        result = read()
    except Exception as error:
        result = error
    _Pickler(output).dump(result)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """A message is sent as its source, since only the parent knows who will read it."""
        return (Message.of, value.source) if isinstance(value, Message) else NotImplemented
