"""What the bot can do."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import NoArguments


@command("List the commands.", in_terminal=False)
async def help(context: CommandContext, arguments: NoArguments) -> Reply:
    commands = [each for each in context.commands.values() if each.listed]
    lines = [
        "**Start with** `/debate Should cities ban cars downtown? rounds:3`, and vote by reacting.",
        "",
        *(f"`/{each.name}` {each.summary}" for each in commands if each.top_level),
        "",
        "**After** `/hearhear`:",
        *(f"`{each.name}` {each.summary}" for each in commands if not each.top_level),
        "",
        "In a thread you can also mention me: `@hearhear ask why did Con lose?`",
    ]
    return Reply("\n".join(lines))
