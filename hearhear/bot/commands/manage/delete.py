"""Delete a debate for good."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.rights import require_manager_between_people, require_starter
from hearhear.bot.running.removal import remove_debate
from hearhear.i18n import _, pgettext
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button


@command("Delete a debate and its messages.")
async def delete(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await context.locate(arguments.id)
    require_starter(context.invocation.member, record)
    require_manager_between_people(context.invocation.member, record)
    if not arguments.id:
        # This cannot be undone, so a guess at which debate is meant is not enough.
        text = _(
            "Delete {topic} for good? Confirm with `delete {id}`.",
            topic=title(context.services, record),
            id=record.id,
        )
        return Reply(
            text,
            buttons=(Button(pgettext("button", "Delete"), "delete", {"id": record.id}),),
            data={"deleted": None},
        )
    text = _("Deleted **{topic}**.", topic=literal(one_line(record.plan.topic, 200)))
    if refusals := await remove_debate(context.services, record):
        text = _(
            "I deleted my own record of {topic}, but some of it is still in the chat. "
            "{reason} A moderator can delete the rest.",
            topic=title(context.services, record),
            reason=literal(refusals[0].translated()),
        )
    return Reply(text, data={"deleted": record.id})
