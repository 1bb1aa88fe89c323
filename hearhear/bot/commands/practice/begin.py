"""Close a debate's open seats early, so that models fill the rest."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.rights import require_starter
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.bot.errors import Conflict
from hearhear.engine.state.due import due
from hearhear.engine.state.log import Lineup
from hearhear.engine.state.open_seats import seats_taken
from hearhear.i18n import _


@command("Begin a debate with the members who are seated.", listed=False, in_terminal=False)
async def begin(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await context.locate(arguments.id, prefer=("waiting",))
    require_starter(context.invocation.member, record)

    def close(now: Snapshot) -> Lineup:
        plan, log = now.record.plan, now.record.log
        step = next((each for each in due(plan, log) if each.returns == "lineup"), None)
        if step is None:
            raise Conflict(_("That debate's seats are no longer open."))
        if not seats_taken(log):
            raise Conflict(_("Nobody has a seat yet. Take one first."))
        return Lineup(step=step.id, saw=len(log))

    log = await context.services.open_debates.require(record.id)
    await log.add(close)
    await context.dispatcher.wake(log)
    return Reply(_("The debate begins."), debate=record.id)
