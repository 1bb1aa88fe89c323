"""Runs `hearhear` as a user does: in a process of its own, against the model stand-in."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress

import pytest

from testkit.standins.models import Fault, ModelStandin

DEADLINE = 90


class Running:
    def __init__(self, process):
        self.process = process
        self._out, self._err = bytearray(), bytearray()
        self._reading = asyncio.gather(
            self._read(process.stdout, self._out), self._read(process.stderr, self._err)
        )

    @staticmethod
    async def _read(stream, into):
        while stream and (data := await stream.read(65536)):
            into += data

    @property
    def out(self):
        return self._out.decode(errors="replace")

    @property
    def err(self):
        return self._err.decode(errors="replace")

    @property
    def status(self):
        return self.process.returncode

    @property
    def json(self):
        return json.loads(self.out)

    async def until(self, condition):
        async with asyncio.timeout(DEADLINE):
            while not condition():
                assert not self._reading.done(), f"It ended with {self.status}: {self.err}"
                await asyncio.sleep(0.02)

    async def ended(self):
        async with asyncio.timeout(DEADLINE):
            await self.process.wait()
            await self._reading
        assert "Traceback" not in self.err, self.err
        return self


class Shell:
    def __init__(self, env):
        self.env, self.started = env, []

    async def start(self, *arguments, typed="", env=None, terminal=None):
        """`terminal` is a pseudo-terminal's descriptor, for standard input and output."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "hearhear", *arguments),
            stdin=terminal or PIPE,
            stdout=terminal or PIPE,
            stderr=PIPE,
            env={**os.environ, **self.env, **(env or {})},
        )
        if not terminal:
            process.stdin.write(typed.encode())
            process.stdin.close()
        self.started.append(Running(process))
        return self.started[-1]

    async def __call__(self, *arguments, status=0, **how):
        ran = await (await self.start(*arguments, **how)).ended()
        assert ran.status == status, ran.err
        return ran


@pytest.fixture
async def model():
    async with ModelStandin() as standin:
        yield standin


@pytest.fixture
async def hearhear(model, pytestconfig):
    shell = Shell({**model.env, "PYTHONPATH": str(pytestconfig.rootpath)})
    yield shell
    for running in shell.started:
        with suppress(ProcessLookupError):
            running.process.kill()
        await running.process.wait()


@pytest.fixture
def hold(model):
    """`hold(after=4)` leaves every later call unanswered, until `hold(None)`."""

    def hold(after):
        def script(_seen):
            return Fault("hang") if after is not None and len(model.requests) > after else None

        model.script = script

    return hold
