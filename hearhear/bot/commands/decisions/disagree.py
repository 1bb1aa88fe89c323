"""Put a member's dissent on record."""

from typing import Annotated

from pydantic import Field, StringConstraints

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.decisions.lookup import locate_decision
from hearhear.bot.commands.fields import Id
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.bot.errors import OverLimit
from hearhear.engine.state.log import Dissent
from hearhear.i18n import _

MOST_DISSENTS, MOST_A_MEMBER = 50, 3
"""Each is a message in the thread."""


class DisagreeArguments(Arguments):
    reason: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)
    ] = Field(description="What you see differently. It goes on record under your name.")
    id: Id = None


@command("Record that you disagree with a memo or a decision.", listed=False)
async def disagree(context: CommandContext, arguments: DisagreeArguments) -> Reply:
    record, member = await locate_decision(context, arguments.id), context.invocation.member
    (await context.channel()).require_allowed(arguments.reason, "reason")

    def write(now: Snapshot) -> Dissent | None:
        dissents = [entry for entry in now.record.log if entry.kind == "dissent"]
        own = [each.text for each in dissents if each.member == member.id]
        if arguments.reason in own:
            return None  # It was sent twice.
        if len(own) >= MOST_A_MEMBER:
            raise OverLimit(
                _("Each member may disagree {limit} times on one decision.", limit=MOST_A_MEMBER)
            )
        if len(dissents) >= MOST_DISSENTS:
            raise OverLimit(
                _("That decision has reached its limit of {limit} dissents.", limit=MOST_DISSENTS)
            )
        return Dissent(member=member.id, name=member.name, text=arguments.reason)

    log = await context.services.open_debates.require(record.id)
    await log.add(write)
    await context.dispatcher.wake(log)
    data = log.now.record.debate().to_json()
    return Reply(_("Your dissent is on record."), data=data, debate=record.id)
