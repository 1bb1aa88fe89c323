"""What the bot can do."""

from hearhear.bot.commands.command import Command, CommandContext, Reply
from hearhear.bot.commands.fields import NoArguments


async def help(context: CommandContext, arguments: NoArguments) -> Reply:
    commands = [command for command in context.commands.values() if command.in_chat]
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


COMMAND = Command("help", "List the commands.", NoArguments, help, in_terminal=False)
