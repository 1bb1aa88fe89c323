"""Three workers on PostgreSQL: one is killed for good, one is frozen, and the database restarts.

Run it as `.ci/postgres ./run python -m benchmarks.failover`.
"""

import argparse
import asyncio
import os
import re
import signal
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.members import Members
from hearhear.bot.store import open_store
from testkit.platforms import PLATFORMS
from testkit.processes import NO_LIMITS, Hearhear, environment, model_standin
from testkit.standins.postgres import fresh_database

TAKEOVER_SECONDS = 30


async def failover(platform, folder, debates=300, at_once=45):
    """Returns the audit, and for each fault (debates struck, seconds until all were taken over)."""
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        database = {"HEARHEAR_DATABASE": stack.enter_context(fresh_database())}
        chat = await enter(PLATFORMS[platform]())
        model = await enter(model_standin(first_token=0.3, duration=0.7))
        env = environment(folder, NO_LIMITS, model["env"], chat.env, database)
        # Each worker can hold half, so that all three get some and any two can hold them all.
        env["HEARHEAR_WORKER_DEBATES"] = str(at_once // 2 + 1)
        members = Members(chat, await enter(open_store(env["HEARHEAR_DATABASE"])), debates)
        await enter(Hearhear("serve", folder, env))
        workers = [await _worker(stack, folder, env) for _ in range(3)]
        await chat.connected()

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(members.hold_debates(at_once))
            await members.reach(0.1)
            takeovers = {"frozen": await _strike(members.store, workers, signal.SIGSTOP)}
            await members.reach(0.35)
            takeovers["killed"] = await _strike(members.store, workers, signal.SIGKILL)
            await members.reach(0.65)
            restart = await asyncio.create_subprocess_shell(
                os.environ["HEARHEAR_TEST_POSTGRES_RESTART"]
            )
            assert await restart.wait() == 0
        for _, worker in workers:
            worker.require_alive()
        return await members.audit(), takeovers


async def _worker(stack, folder, env):
    """Gives the name under which it owns debates, and the process."""
    log = Path(folder) / "worker.log"
    known = len(_names(log))
    worker = await stack.enter_async_context(Hearhear("worker", folder, env))
    while len(names := _names(log)) == known:
        worker.require_alive()
        await asyncio.sleep(0.1)
    return names[-1], worker


def _names(log):
    return re.findall(r"Worker (\w+) is taking", log.read_text()) if log.exists() else []


async def _strike(store, workers, blow):
    """Strike the busiest worker. A frozen one wakes once its debates are in other hands."""

    async def owned(name):
        return len(await store.database.read("SELECT id FROM debates WHERE owner = ?", name))

    loads = [await owned(name) for name, _ in workers]
    name, worker = struck = workers[loads.index(max(loads))]
    worker.process.send_signal(blow)
    began, held = time.monotonic(), await owned(name)
    while await owned(name):
        await asyncio.sleep(0.1)
    seconds = time.monotonic() - began
    if blow == signal.SIGSTOP:
        await asyncio.sleep(2)
        worker.process.send_signal(signal.SIGCONT)
    else:
        workers.remove(struck)
    return held, seconds


async def main(platform, debates):
    with tempfile.TemporaryDirectory() as folder:
        audit, takeovers = await failover(platform, folder, debates)
    print(f"{platform}: {audit}")
    for fault, (held, seconds) in takeovers.items():
        share = seconds / TAKEOVER_SECONDS
        print(f"{fault}: {held} debates taken over in {seconds:.1f} s, {share:.2f} of the target")
    return bool(audit.faults) or any(s > TAKEOVER_SECONDS for _, s in takeovers.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.failover", description=__doc__)
    parser.add_argument("--platform", choices=PLATFORMS, default="discord")
    parser.add_argument("--debates", type=int, default=300)
    sys.exit(asyncio.run(main(**vars(parser.parse_args()))))
