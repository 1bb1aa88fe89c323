"""`hearhear serve` in a process of its own."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def served(command, env, cwd=None):
    """Yields the server's address, on a port that the system chose."""
    process = await asyncio.create_subprocess_exec(
        *command,
        *("serve", "--port", "0"),
        env=env,
        cwd=cwd,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    draining = None
    try:
        said = ""
        while not (found := re.search(r"http://127\.0\.0\.1:\d+", said.partition("API are")[2])):
            line = await process.stdout.readline()
            assert line, f"serve ended early:\n{said}"
            said += line.decode()
        draining = asyncio.create_task(process.stdout.read())
        yield found[0]
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await (draining or process.stdout.read())
        await process.wait()


async def output_of(*command, env=None, cwd=None):
    """Standard output, if the command succeeds."""
    process = await asyncio.create_subprocess_exec(
        *command,
        env=env,
        cwd=cwd,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        out, err = await process.communicate()
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    assert process.returncode == 0, f"{command[-1]}\n{out.decode()[-2000:]}\n{err.decode()[-4000:]}"
    return out.decode()
