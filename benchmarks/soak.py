"""Debates under failing calls and `kill -9`: does each speech stand once, in order?"""

import argparse
import asyncio
import random
import sys
import tempfile
from contextlib import AsyncExitStack

from benchmarks.crowd import ASKS_PER_MINUTE, chat_greedily, vote_in_a_storm
from benchmarks.members import Members
from hearhear.bot.store import open_store
from testkit.platforms import PLATFORMS
from testkit.processes import NO_LIMITS, Hearhear, environment, model_standin


async def soak(platform, folder, debates=200, kills=20, failing=0.1, seed=1, voters=500):
    """The seed fixes which calls fail and when the kills come; the scheduler does the rest."""
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        outside_the_marketplace = {"distributed": True} if platform == "slack" else {}
        chat = await enter(PLATFORMS[platform](**outside_the_marketplace))
        model = await enter(
            model_standin(first_token=0.1, duration=0.3, failure_rate=failing, seed=seed)
        )
        env = environment(folder, NO_LIMITS, model["env"], chat.env)
        env["HEARHEAR_RETRY_SECONDS"] = "0.05"
        env["HEARHEAR_ASKS_PER_MINUTE"] = str(ASKS_PER_MINUTE)
        members = Members(chat, await enter(open_store(env["HEARHEAR_DATABASE"])), debates)
        serve = await enter(Hearhear("serve", folder, env))
        await chat.connected()
        chat.fail_randomly(failing, seed)

        async def kill_now_and_then():
            chance = random.Random(seed)
            for share in sorted(chance.uniform(0.02, 0.9) for _ in range(kills)):
                stored = await members.speeches_stored()
                await members.reach(share)
                # A bot that is still starting has nothing to lose.
                while not holding.done() and await members.speeches_stored() == stored:
                    await asyncio.sleep(0.05)
                serve.require_alive()
                await serve.kill()
                await serve.start()

        async with asyncio.TaskGroup() as tasks:
            holding = tasks.create_task(members.hold_debates(at_once=25))
            killing = tasks.create_task(kill_now_and_then())
            voting = tasks.create_task(vote_in_a_storm(members, voters))
            chatting = tasks.create_task(chat_greedily(members, 113))
            while not (holding.done() and killing.done()):
                if serve.process.returncode != -9:
                    serve.require_alive()
                await asyncio.sleep(0.2)
        audit = await members.audit()
        audit.faults += voting.result() + chatting.result()
        return audit


async def main(platforms, **options):
    faults = 0
    for platform in platforms:
        with tempfile.TemporaryDirectory() as folder:
            audit = await soak(platform, folder, **options)
        print(f"{platform}: {audit}", flush=True)
        faults += len(audit.faults)
    return bool(faults)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--platforms", nargs="+", choices=PLATFORMS, default=list(PLATFORMS))
    parser.add_argument("--debates", type=int, default=200)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--failing", type=float, default=0.1, help="the share of calls that fail")
    parser.add_argument("--voters", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    sys.exit(asyncio.run(main(**vars(parser.parse_args()))))
