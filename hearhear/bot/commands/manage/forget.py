"""Delete one member's data."""

from typing import Annotated

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Short, mentions
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.platform.scope import TERMINAL
from hearhear.engine.errors import InputError
from hearhear.render.markdown import counted
from hearhear.render.messages import Button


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
            raise InputError("Name the member by an @mention or by their id.", "member")
    everywhere = scope == TERMINAL and not own
    if own:
        where = "in this server" if scope.is_chat else "here"
    else:
        where = "everywhere" if everywhere else "in this channel"
    whose, who = ("your", "you") if own else ("that member's", "they")
    if not arguments.confirm:
        text = (
            f"This deletes for good {whose} votes, notes, questions, suggestions and chats "
            f"{where}, and every debate that {who} started or had a seat in. "
            "A tournament keeps its results, without the name. Of a debate between members, the "
            "topic and the result stay. Of a team's decision, the memo and the choice stay. Ask "
            "again with `confirm` to go ahead."
        )
        button = Button("Delete for good", "forget", {"member": member, "confirm": "yes"})
        return Reply(text, buttons=(button,), data={"debates": None})
    debates = await context.services.store.erasure.forget(
        member, None if everywhere else scope, whole_server=own
    )
    await context.services.open_debates.refresh()
    text = f"Deleted {whose} votes, notes, questions, suggestions and chats {where}, and "
    text += f"{counted(debates, 'debate')}."
    if scope.is_chat or everywhere:
        text += " Messages and reactions that are in the chat already stay there."
    return Reply(text, data={"debates": debates})
