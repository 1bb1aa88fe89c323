"""Answer an invitation to debate."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Id
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.bot.errors import Conflict, NotAllowed
from hearhear.engine.state.due import due
from hearhear.engine.state.human_turns import DECLINED, holder
from hearhear.engine.state.log import Acceptance, Halt
from hearhear.i18n import _


class AcceptArguments(Arguments):
    id: Id = None
    decline: bool = Field(False, description="Turn the invitation down.")


@command("Accept or decline an invitation to debate.", listed=False, in_terminal=False)
async def accept(context: CommandContext, arguments: AcceptArguments) -> Reply:
    member = context.invocation.member.id
    record = await context.locate(arguments.id, prefer=("waiting",), member=member)

    def answer(now: Snapshot) -> Acceptance | Halt:
        plan, log = now.record.plan, now.record.log
        step = next((each for each in due(plan, log) if each.returns == "acceptance"), None)
        if step is None:
            raise Conflict(_("That invitation is no longer open."))
        if holder(plan, log, plan.seat(step.seat)) != member:
            raise NotAllowed(_("That invitation is for someone else."))
        if arguments.decline:
            return Halt(status="stopped", reason=DECLINED)
        return Acceptance(step=step.id, saw=len(log), seat=step.seat)

    log = await context.services.open_debates.require(record.id)
    await log.add(answer)
    await context.dispatcher.wake(log)
    text = (
        _("Declined.")
        if arguments.decline
        else _("You are seated. I will call you when it is your turn.")
    )
    return Reply(text, debate=record.id)
