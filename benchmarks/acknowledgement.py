"""How soon slash commands are acknowledged while 100 debates run, as a share of the 3 s allowed."""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
from contextlib import AsyncExitStack

from benchmarks.members import Members
from hearhear.bot.commands import COMMANDS
from hearhear.bot.store import open_store
from testkit.processes import NO_LIMITS, Hearhear, environment, model_standin
from testkit.standins.discord import DiscordStandin
from testkit.standins.slack import SlackStandin

ALLOWED_SECONDS, TARGET = 3, 1 / 3
# With the platforms' real rate limits.
PLATFORMS = {"discord": lambda: DiscordStandin(pace=1), "slack": lambda: SlackStandin(speed=1)}
ARGUMENTS = {
    "debate": {"topic": "One more?", "rounds": 1},
    "ask": {"question": "Who is ahead?"},
    "chat": {"message": "Hello"},
    "vote": {"side": "pro"},
    "note": {"text": "A fact"},
    "speak": {"text": "A speech"},
}


async def measure(platform, folder, debates=100, embedded=None, passes=3):
    """The seconds that each command took, and the fewest debates that were running meanwhile."""
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        chat = await enter(PLATFORMS[platform]())
        # Sixty tokens a second, as a hosted model writes, for longer than the measurement takes.
        model = await enter(model_standin(first_token=1, duration=16, characters=3800, chunk=20))
        env = environment(folder, NO_LIMITS, model["env"], chat.env)
        env["HEARHEAR_ALLOWED_MODELS"] = "local:*"
        env |= {name: os.environ[name] for name in ["HEARHEAR_CACHE"] if name in os.environ}
        members = Members(chat, await enter(open_store(env["HEARHEAR_DATABASE"])), debates)
        serve = await enter(Hearhear("serve", folder, env))
        await chat.connected()

        if embedded:
            busy = {"topic": "Should cities ban cars?", "rounds": 10, "model": embedded}
            answer = await chat.command("debate", busy, channel=chat.channel("embedded"))
            assert "Starting" in answer.text, answer.text
        waits = []
        for channel in members.channels:
            long = {"topic": "Cats beat dogs", "rounds": 10, "words": 1000}
            waits.append((await chat.command("debate", long, channel=channel)).acknowledged_in)
        fewest, spare = debates, chat.channel("spare")
        for number in range(passes):
            for name in COMMANDS:
                channel = spare if name in ("stop", "retry") else members.channels[number]
                answer = await chat.command(name, ARGUMENTS.get(name), channel=channel)
                waits.append(answer.acknowledged_in)
                sql = "SELECT COUNT(*) FROM debates WHERE status = 'running'"
                fewest = min(fewest, (await members.store.database.read(sql))[0][0])
        serve.require_alive()
        if embedded:
            history = await chat.command("history", channel=chat.channel("embedded"))
            assert "Running" in history.text, "The embedded model was not busy to the end."
        return waits, fewest


async def main(platforms, **options):
    missed = False
    for platform in platforms:
        with tempfile.TemporaryDirectory() as folder:
            waits, fewest = await measure(platform, folder, **options)
        median, slowest = (pick(waits) / ALLOWED_SECONDS for pick in (statistics.median, max))
        print(
            f"{platform}: {len(waits)} commands, with at least {fewest} debates running once all "
            f"had started: median {median:.3f}, slowest {slowest:.3f} (target {TARGET:.3f})",
            flush=True,
        )
        missed |= slowest >= TARGET
    return missed


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.acknowledgement", description=__doc__)
    parser.add_argument("--platforms", nargs="+", choices=PLATFORMS, default=list(PLATFORMS))
    parser.add_argument("--debates", type=int, default=100)
    parser.add_argument("--passes", type=int, default=2, help="times that each command is typed")
    parser.add_argument("--embedded", metavar="MODEL", help="also keep this one busy: local:1.7b")
    sys.exit(asyncio.run(main(**vars(parser.parse_args()))))
