"""Hold a debate again, with the sides exchanged."""

from dataclasses import replace

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.play.debate import start
from hearhear.bot.errors import NotAllowed


@command(
    "Debate it again, with the models and personas changing sides.",
    posts_debate=True,
    runs_debate=True,
)
async def rematch(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await context.locate(arguments.id, prefer=("completed",))
    options = record.plan.options
    seated = {human.member for human in options.humans.values()}
    if seated and context.invocation.member.id not in seated:
        raise NotAllowed("Only a member who spoke in that debate may ask for its rematch.")
    again = options.model_copy(update={"swap_sides": not options.swap_sides})
    there = replace(context.invocation, place=record.origin)
    return await start(replace(context, invocation=there), again)
