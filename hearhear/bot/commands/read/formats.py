"""The kinds of debate on offer."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import NoArguments
from hearhear.i18n import _
from hearhear.render.cards import Card
from hearhear.render.markdown import literal


@command("List the kinds of debate.")
async def formats(context: CommandContext, arguments: NoArguments) -> Reply:
    offered = context.services.catalog.formats()
    text = "\n".join(f"- `{each.name}` " + literal(_(each.summary)) for each in offered)
    data = [each.model_dump(include={"name", "summary", "rounds", "words"}) for each in offered]
    return Reply(card=Card.of(_("**Formats**"), text), data=data)
