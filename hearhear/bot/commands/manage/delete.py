"""Delete a debate for good."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.rights import require_manager_between_people, require_starter
from hearhear.bot.running.removal import remove_debate
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button


@command("Delete a debate and its messages.")
async def delete(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await context.locate(arguments.id)
    require_starter(context.invocation.member, record)
    require_manager_between_people(context.invocation.member, record)
    if not arguments.id:
        # This cannot be undone, so a guess at which debate is meant is not enough.
        text = (
            f"Delete {title(context.services, record)} for good? Confirm with `delete {record.id}`."
        )
        return Reply(
            text, buttons=(Button("Delete", "delete", {"id": record.id}),), data={"deleted": None}
        )
    text = f"Deleted **{literal(one_line(record.plan.topic, 200))}**."
    if refusals := await remove_debate(context.services, record):
        text = (
            f"I deleted my own record of {title(context.services, record)}, but some of it is "
            f"still in the chat. {literal(str(refusals[0]))} A moderator can delete the rest."
        )
    return Reply(text, data={"deleted": record.id})
