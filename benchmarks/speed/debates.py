"""Debates as a chat command starts them: admitted, budgeted, run and stored, but not posted."""

import time

from benchmarks.speed.bench import CHARACTERS, require
from hearhear.bot.debates.debate_log import ACTIVE
from hearhear.settings import Settings
from hearhear.wiring import open_bot
from testkit.members import member_in

TOPIC = "Should cities ban cars downtown?"


def bot_from_environment():
    return open_bot(Settings())


async def hold(bot, invocation, topic=TOPIC, **arguments):
    """Returns the debate once its last entry is stored."""
    reply = await bot.run("debate", invocation, {"topic": topic, **arguments})
    live = await bot.services.open_debates.require(reply.debate)
    await live.until(lambda: live.now.status not in ACTIVE)
    debate = live.now.record.debate()
    require(live.now.status == "completed", f"a debate {live.now.status}: {debate.halt_reason}")
    return debate


async def timed(work):
    began = time.perf_counter()
    result = await work
    return time.perf_counter() - began, result


async def recorded_calls(spec="openai:standin", **arguments):
    """What a model is sent in a `standard` debate, in the order of arrival."""
    from testkit.standins.models import ModelStandin

    async with (
        ModelStandin(first_token=0.05, characters=CHARACTERS) as model,
        open_bot(model.settings(spec.partition(":")[0], hearhear_model=spec)) as bot,
    ):
        await hold(bot, member_in("recorded"), **arguments)
    return [*model.framings, *model.requests]
