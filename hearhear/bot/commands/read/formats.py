"""The kinds of debate on offer."""

from typing import TYPE_CHECKING

from hearhear.bot.commands.command import Command, Reply
from hearhear.bot.commands.fields import NoArguments
from hearhear.bot.platform.scope import Invocation
from hearhear.render.markdown import literal

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


async def formats(bot: "Bot", invocation: Invocation, arguments: NoArguments) -> Reply:
    offered = bot.catalog.formats()
    text = "\n".join(f"- `{each.name}` {literal(each.summary)}" for each in offered)
    data = [each.model_dump(include={"name", "summary", "rounds", "words"}) for each in offered]
    return Reply(text, data=data)


COMMAND = Command("formats", "List the kinds of debate.", NoArguments, formats)
