"""What the bot can do."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import NoArguments
from hearhear.i18n import N_, _, pgettext
from hearhear.render.cards import Card
from hearhear.render.messages import new_debate

THINGS_TO_TRY = N_(
    "1. **Watch one:** `/debate Tabs or spaces?`\n"
    "2. **Take a side:** `/debate Homework should go play:con`\n"
    "3. **Question the judge:** `/ask Why did Con lose?`"
)


@command("List the commands.", in_terminal=False)
async def help(context: CommandContext, arguments: NoArguments) -> Reply:
    commands = [each for each in context.commands.values() if each.listed]
    others = " · ".join(f"`{each.name}`" for each in commands if not each.top_level)
    card = Card.of(
        _("**Three things to try**"),
        _(THINGS_TO_TRY),
        "\n".join(
            f"`/{each.name}` " + pgettext("description", each.summary)
            for each in commands
            if each.top_level
        ),
        _("After `/hearhear`: {commands}", commands=others),
        _("In a thread, mention me: `@hearhear ask why did Con lose?`"),
        _("For a memo on what a thread is discussing, write `@hearhear decide` in it."),
    )
    return Reply(card=card, buttons=(new_debate(),))
