"""What one standard debate costs a worker, PostgreSQL and a platform, for planning a deployment.

Run it as `.ci/postgres ./run python -m benchmarks.costs`.
"""

import argparse
import asyncio
import re
import tempfile
from collections import Counter
from contextlib import AsyncExitStack

import aiohttp

from benchmarks.acknowledgement import PLATFORMS
from benchmarks.members import Members
from hearhear.bot.store import open_store
from testkit.processes import NO_LIMITS, Hearhear, environment, free_port, model_standin
from testkit.standins.postgres import fresh_database

# The queue's own tables are left out, since finished jobs are deleted.
_BYTES = """SELECT SUM(pg_total_relation_size(relid)) FROM pg_stat_user_tables
            WHERE relname NOT LIKE ?"""


async def measure(platform, folder, debates):
    """With the platform's real rate limits, and a model that takes 3.5 s over a speech."""
    async with AsyncExitStack() as stack:
        enter, port = stack.enter_async_context, free_port()
        database = {"HEARHEAR_DATABASE": stack.enter_context(fresh_database())}
        chat = await enter(PLATFORMS[platform]())
        model = await enter(model_standin(first_token=0.5, duration=3, characters=900, chunk=8))
        env = environment(folder, NO_LIMITS, model["env"], chat.env, database)
        store = await enter(open_store(env["HEARHEAR_DATABASE"]))
        await enter(Hearhear("serve", folder, env))
        await enter(Hearhear("worker", folder, env | {"HEARHEAR_METRICS_PORT": str(port)}))
        await chat.connected()

        async def spent():
            async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as reply:
                metrics = await reply.text()
            return Counter(
                {
                    "worker's processor seconds": _metric(metrics, "process_cpu_seconds_total"),
                    "tokens": _metric(metrics, "hearhear_tokens_total"),
                    "kB stored": int((await store.database.read(_BYTES, "procr%"))[0][0]) / 1000,
                    **_calls(chat),
                }
            )

        members = Members(chat, store, debates + 1)
        first, *rest = members.channels
        members.channels = [first]  # It pays for the imports.
        await members.hold_debates(at_once=1)
        before, members.channels = await spent(), rest
        await members.hold_debates(at_once=debates)
        return {name: total / debates for name, total in (await spent() - before).items()}


def _metric(metrics, name):
    return sum(map(float, re.findall(rf"^{name}\S* (\S+)$", metrics, re.MULTILINE)))


def _calls(chat):
    if chat.platform == "slack":
        return {f"calls to {method}": count for method, count in chat.calls.items()}
    by_token = ("/webhooks/", "/interactions/")
    return Counter(
        f"calls with {'other tokens' if call.path.startswith(by_token) else 'the bot token'}"
        for call in chat.traffic.calls
        if call.status != 429
    )


async def main(platforms, debates):
    for platform in platforms:
        with tempfile.TemporaryDirectory() as folder:
            costs = await measure(platform, folder, debates)
        print(f"{platform}, for each of {debates} debates:")
        print(*(f"  {cost:10.2f} {name}" for name, cost in costs.items()), sep="\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.costs", description=__doc__)
    parser.add_argument("--platforms", nargs="+", choices=PLATFORMS, default=list(PLATFORMS))
    parser.add_argument("--debates", type=int, default=25)
    asyncio.run(main(**vars(parser.parse_args())))
