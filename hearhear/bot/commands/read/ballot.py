"""The whole ballot, with its evidence."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import links, progress_text, title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.i18n import _
from hearhear.render import ballot_text


@command("Show the whole ballot: clashes, quotations, points and advice.")
async def ballot(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await context.locate(arguments.id, prefer=("completed",), reading=True)
    debate = record.debate()
    if verdict := debate.verdict:
        text = ballot_text.full(debate, await links(context.services, record))
    else:
        text = _("It has no ballot.") if debate.status == "completed" else progress_text(record)
    data = verdict.to_json() if verdict else None
    return Reply(f"{title(context.services, record)}\n\n{text}", data=data, debate=record.id)
