"""Back another member's question from the floor."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Id
from hearhear.bot.errors import Conflict
from hearhear.engine.state.floor import is_floor_open
from hearhear.i18n import _, ngettext


class BackArguments(Arguments):
    question: int = Field(description="The number of the question's entry.")
    id: Id = None


@command("Back a question from the floor.", listed=False, in_terminal=False)
async def back(context: CommandContext, arguments: BackArguments) -> Reply:
    member, votes = context.invocation.member.id, context.services.store.votes
    record = await context.locate(arguments.id, prefer=("waiting",))
    askers = {entry.number: entry.member for entry in record.log if entry.kind == "question"}
    if arguments.question not in askers or not is_floor_open(record.log):
        raise Conflict(_("That question can no longer be backed."))
    if askers[arguments.question] == member:
        raise Conflict(_("That question is your own. Others can back it."))
    await votes.back(record.id, arguments.question, member)
    backers = (await votes.backing(record.id)).get(arguments.question, 0)
    return Reply(
        ngettext(
            "You back that question. It has {count} backer.",
            "You back that question. It has {count} backers.",
            backers,
        ),
        debate=record.id,
    )
