"""List the suggested topics, and back or strike one."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.scheduling.cards import suggest_button, topics_card
from hearhear.bot.scheduling.suggestions import Suggestions
from hearhear.i18n import _, pgettext
from hearhear.render.messages import Button


class TopicsArguments(Arguments):
    back: str | None = Field(None, max_length=40, description="The id of a suggestion to back.")
    strike: str | None = Field(None, max_length=40, description="The id of one to strike.")
    striking: bool = Field(False, description="Offer buttons that strike, for a manager.")


@command("List the suggested topics.", listed=False, in_terminal=False)
async def topics(context: CommandContext, arguments: TopicsArguments) -> Reply:
    scope, member = context.invocation.scope, context.invocation.member
    suggestions, title = Suggestions(context.services.store.database), _("**Suggested topics**")
    if arguments.strike or arguments.striking:
        require_manager(member)
    if arguments.strike:
        await suggestions.strike(scope, arguments.strike)
        title = _("**That topic is struck.**")
    elif arguments.back:
        await suggestions.back(scope, arguments.back, member.id)
        title = _("**You back that topic.**")
    elif arguments.striking:
        title = _("**Which topic shall I strike?**")
    ranked = await suggestions.ranked(scope, await context.channel())
    buttons = [
        # Translators: Takes the topic with that number off the list.
        Button(pgettext("button", "Strike {number}", number=rank), "topics", {"strike": each.id})
        if arguments.striking
        # Translators: Supports the topic with that number.
        else Button(pgettext("button", "Back {number}", number=rank), "topics", {"back": each.id})
        for rank, each in enumerate(ranked, 1)
        if arguments.striking or member.id not in each.backers
    ]
    if not arguments.striking:
        buttons.append(suggest_button())
        if member.manager and ranked:
            buttons.append(Button(pgettext("button", "Strike one"), "topics", {"striking": "yes"}))
    return Reply(card=topics_card(title, ranked, member.id), buttons=tuple(buttons))
