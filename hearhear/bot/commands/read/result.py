"""The ballot's card, for one member's eyes."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.read.verdict import locate_result, result_of


@command("Show the result to you alone.", listed=False, in_terminal=False)
async def result(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    return await result_of(context, await locate_result(context, arguments.id))
