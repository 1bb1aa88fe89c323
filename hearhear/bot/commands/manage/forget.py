"""Delete one member's data."""

from typing import Annotated

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Short, mentions
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.platform.scope import TERMINAL
from hearhear.bot.starting.start import fallback_language
from hearhear.engine.errors import InputError
from hearhear.i18n import N_, _, in_language, ngettext, pgettext, sentences
from hearhear.render.messages import Button

_YOURS = N_(
    "This deletes for good your votes, notes, questions, suggestions and chats, "
    "and every debate that you started or had a seat in."
)
_THEIRS = N_(
    "This deletes for good their votes, notes, questions, suggestions and chats, "
    "and every debate that they started or had a seat in."
)
_WHAT_STAYS = N_(
    "A tournament keeps its results, without the name. Of a debate between "
    "members, the topic and the result stay. Of a team's decision, the memo and "
    "the choice stay. Ask again with `confirm` to go ahead."
)


class ForgetArguments(Arguments):
    member: Annotated[Short | None, Trait.MENTIONS] = Field(
        None, description="Whose data: a mention or an id. Default: yours."
    )
    confirm: bool = Field(False, description="Yes, delete it for good.")


@command("Delete your data, or as a manager, a member's.")
async def forget(context: CommandContext, arguments: ForgetArguments) -> Reply:
    """Members reach their own data in the server; a manager, anyone's in the channel; the
    operator, at the terminal, anyone's everywhere."""
    invocation = context.invocation
    scope, typed = invocation.scope, arguments.member
    member = next(iter(mentions(typed)), typed) if typed else invocation.member.id
    own = member == invocation.member.id
    if not own:
        require_manager(invocation.member)
        if not member.isalnum() or len(member) > 40:
            raise InputError(_("Name the member by an @mention or by their id."), "member")
    everywhere = scope == TERMINAL and not own
    if own:
        reach = _("That covers this server.") if scope.is_chat else ""
    elif everywhere:
        reach = _("That covers every server.")
    else:
        reach = _("That covers this channel.")
    if not arguments.confirm:
        text = sentences(_(_YOURS if own else _THEIRS), reach, _(_WHAT_STAYS))
        button = Button(
            pgettext("button", "Delete for good"), "forget", {"member": member, "confirm": "yes"}
        )
        return Reply(text, buttons=(button,), data={"debates": None})
    # A tournament's standings, which all can see, show what replaces the name.
    with in_language((await context.channel()).language, fallback_language(invocation)):
        debates = await context.services.store.erasure.forget(
            member, None if everywhere else scope, whole_server=own
        )
    await context.services.open_debates.refresh()
    if own:
        deleted = ngettext(
            "Deleted your votes, notes, questions, suggestions and chats, and {count} debate.",
            "Deleted your votes, notes, questions, suggestions and chats, and {count} debates.",
            debates,
        )
    else:
        deleted = ngettext(
            "Deleted their votes, notes, questions, suggestions and chats, and {count} debate.",
            "Deleted their votes, notes, questions, suggestions and chats, and {count} debates.",
            debates,
        )
    stays = _("Messages and reactions that are in the chat already stay there.")
    text = sentences(deleted, reach, stays if scope.is_chat or everywhere else "")
    return Reply(text, data={"debates": debates})
