"""Delete a debate for good."""

from typing import TYPE_CHECKING

from hearhear.bot.commands.command import Command, Reply
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.rights import require_starter
from hearhear.bot.debates.lookup import locate
from hearhear.bot.delivery.removal import remove_debate
from hearhear.bot.platform.scope import Invocation
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


async def delete(bot: "Bot", invocation: Invocation, arguments: DebateIdArguments) -> Reply:
    record = await locate(bot, invocation.place, arguments.id)
    require_starter(invocation.member, record, "delete")
    if not arguments.id:
        # This cannot be undone, so a guess at which debate is meant is not enough.
        text = f"Delete {title(bot, record)} for good? Confirm with `delete {record.id}`."
        return Reply(text, (Button("Delete", "delete", {"id": record.id}),), data={"deleted": None})
    await remove_debate(bot, record)
    topic = literal(one_line(record.plan.topic, 200))
    return Reply(f"Deleted **{topic}**.", data={"deleted": record.id})


COMMAND = Command("delete", "Delete a debate and its messages.", DebateIdArguments, delete)
