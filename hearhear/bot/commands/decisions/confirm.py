"""Start a decision as it was drawn."""

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.decisions.draft import DecisionDraft, DraftId


class ConfirmArguments(Arguments):
    draft: DraftId


@command("Start a decision as it was drawn.", listed=False, in_terminal=False, posts_debate=True)
async def confirm(context: CommandContext, arguments: ConfirmArguments) -> Reply:
    draft = await DecisionDraft.load(context, arguments.draft)
    return await draft.start(context, arguments.draft)
