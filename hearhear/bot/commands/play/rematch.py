"""Hold a debate again, with the sides exchanged."""

from dataclasses import replace
from typing import TYPE_CHECKING

from hearhear.bot.commands.command import Command, NotAllowed, Reply
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.play.debate import started
from hearhear.bot.debates.lookup import locate
from hearhear.bot.platform.scope import Invocation

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


async def rematch(bot: "Bot", invocation: Invocation, arguments: DebateIdArguments) -> Reply:
    record = await locate(bot, invocation.place, arguments.id, prefer=("completed",))
    options = record.plan.options
    seated = {human.member for human in options.humans.values()}
    if seated and invocation.member.id not in seated:
        raise NotAllowed("Only a member who spoke in that debate may ask for its rematch.")
    again = options.model_copy(update={"swap_sides": not options.swap_sides})
    return started(await bot.start_debate(replace(invocation, place=record.origin), again))


COMMAND = Command(
    "rematch",
    "Debate it again, with the models and personas changing sides.",
    DebateIdArguments,
    rematch,
)
