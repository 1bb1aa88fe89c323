"""Finds the decision that a member means."""

from hearhear.bot.commands.command import CommandContext
from hearhear.bot.commands.describing import progress_text
from hearhear.bot.errors import Conflict
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.order import conclusions
from hearhear.i18n import _, sentences


async def locate_decision(context: CommandContext, id: str | None) -> StoredDebate:
    """By id; or this thread's; or the latest. It must have its memo."""
    archive, place = context.services.store.archive, context.invocation.place
    here = {"thread": place.thread} if place.thread else {}
    id = id or await archive.latest(place.scope, decides=1, **here)
    record = await context.locate(id or await archive.latest(place.scope, decides=1))
    if not record.plan.decides:
        raise Conflict(
            _("That debate has no memo to decide on. Start one in the `decision` format.")
        )
    if not conclusions(record.plan, record.log):
        raise Conflict(sentences(_("The memo is not written yet."), progress_text(record)))
    return record
