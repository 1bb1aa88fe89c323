"""The kinds of debate on offer."""

from hearhear.bot.commands.command import Command, CommandContext, Reply
from hearhear.bot.commands.fields import NoArguments
from hearhear.render.markdown import literal


async def formats(context: CommandContext, arguments: NoArguments) -> Reply:
    offered = context.services.catalog.formats()
    text = "\n".join(f"- `{each.name}` {literal(each.summary)}" for each in offered)
    data = [each.model_dump(include={"name", "summary", "rounds", "words"}) for each in offered]
    return Reply(text, data=data)


COMMAND = Command("formats", "List the kinds of debate.", NoArguments, formats)
