"""Many debates at once, posted to each platform's stand-in under its real rate limits."""

import asyncio
import time
from contextlib import AsyncExitStack

from benchmarks.acknowledgement import PLATFORMS
from benchmarks.members import Members
from benchmarks.speed.bench import CHARACTERS, require
from benchmarks.speed.debates import TOPIC
from benchmarks.speed.figures import Figure, slowdown
from hearhear.adapters.slack.installations import Installations, Workspace
from hearhear.bot.store import open_store
from hearhear.settings import Settings
from testkit.processes import Hearhear, model_standin
from testkit.standins.slack.server import CLIENT_ID, CLIENT_SECRET, POST_BURST
from testkit.standins.slack.state import BOT_ID, BOT_USER

_CHAIN, _SPEECH_CALLS = 6, 3.5
"""The calls that wait for one another, and how many of the run's call times each takes."""
_PROMPT_SECONDS = 0.5
_A_WORKSPACE = 10
"""Slack's 50 reactions a minute would spread 200 debates in one workspace over 15 minutes."""
_SHARED_APP = {
    "SLACK_CLIENT_ID": CLIENT_ID,
    "SLACK_CLIENT_SECRET": CLIENT_SECRET,
    "SLACK_SIGNING_SECRET": "unused-in-socket-mode",
    "HEARHEAR_SLACK_TOKEN_KEY": "k" * 32,
}
_UNFINISHED = """SELECT COUNT(*) FROM debates
                 WHERE status IN ('running', 'waiting') OR delivered < length"""


async def measure(bench):
    debates, call = bench.sizes.posted, _SPEECH_CALLS * bench.sizes.call_seconds
    for platform in PLATFORMS:
        seconds, limits, waits = await _hold_all(bench, platform, debates, call)
        name = f"{debates} debates at once on {platform.title()}"
        model = _CHAIN * call
        beside = "the rate limits" if limits > model else "the model's time"
        yield slowdown(name, seconds, max(model, limits), beside, 1.2)
        prompt = sum(wait <= _PROMPT_SECONDS for wait in waits)
        yield Figure(
            f"Commands that it acknowledged within {_PROMPT_SECONDS} s",
            str(prompt),
            f"all {len(waits)}; the slowest took {max(waits):.2f} s",
            prompt / len(waits),
            at_least=0.99,
            shown_as="{:.1%}",
        )


async def _hold_all(bench, platform, debates, call):
    """The seconds that it took, those that the limits ask for, and each acknowledgement's."""
    async with AsyncExitStack() as stack:
        enter, pace = stack.enter_async_context, {"first_token": call / 7, "duration": call * 6 / 7}
        chat = await enter(PLATFORMS[platform]())
        model = await enter(model_standin(characters=CHARACTERS, **pace))
        database = {"HEARHEAR_DATABASE": str(bench.folder / f"{platform}.db")}
        env = bench.env(
            model["env"], chat.env, database, _SHARED_APP if platform == "slack" else {}
        )
        store = await enter(open_store(env["HEARHEAR_DATABASE"]))
        first, *channels = [await _channel(chat, store, n) for n in range(debates + 1)]
        await enter(Hearhear("serve", bench.folder, env))
        await chat.connected()

        async def hold(channels):
            starts = (chat.command("debate", {"topic": TOPIC}, channel=each) for each in channels)
            answers = await asyncio.gather(*starts)
            while (await store.database.read(_UNFINISHED))[0][0]:
                await asyncio.sleep(0.1)
            return [answer.acknowledged_in for answer in answers]

        await hold([first])  # It pays for the imports.
        began = time.monotonic()
        waits = await hold(channels)
        seconds = time.monotonic() - began
        audit = await Members(chat, store, 0).audit()
        require(audit.debates == debates + 1 and not audit.faults, audit)
        return seconds, _least_seconds(chat, began, debates + 1), waits


async def _channel(chat, store, number):
    if chat.platform == "discord":
        return chat.channel(f"room-{number}")
    team = f"T{number // _A_WORKSPACE:04d}"
    chat.tokens[token := f"xoxb-{team}"] = team
    settings = Settings(**{name.lower(): value for name, value in _SHARED_APP.items()})
    workspace = Workspace(team, team, f"{chat.url}/", BOT_USER, BOT_ID, "", token)
    await Installations(settings, store.installations).save(workspace)
    return chat.channel(f"room-{number}", team=team)


def _least_seconds(chat, since, debates):
    """For the calls that no debate can do without: edits and typing signs are left out."""
    if chat.platform == "slack":  # A post a second in each channel.
        return chat.calls["chat.postMessage"] / debates - POST_BURST
    needed = [
        call
        for call in chat.traffic.calls
        if call.at >= since and call.status != 429 and call.method != "PATCH"
        if not call.path.startswith(("/webhooks/", "/interactions/"))
        if not call.path.endswith("/typing")
    ]
    return len(needed) / 50  # Calls a second with the bot's token.
