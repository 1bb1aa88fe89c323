"""Stop a debate."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.rights import require_manager_between_people, require_starter
from hearhear.bot.debates.debate_log import ACTIVE, Snapshot
from hearhear.bot.errors import Conflict
from hearhear.engine.state.log import Halt
from hearhear.i18n import N_, _

BY_A_MANAGER = N_("A manager stopped it.")
"""`retry` knows such a halt by these words, which are stored: keep them as they are."""


@command("Stop a debate.")
async def stop(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    member = context.invocation.member
    record = await context.locate(arguments.id, prefer=ACTIVE, member=member.id)
    require_starter(member, record)
    if record.debate().speeches:
        require_manager_between_people(member, record)

    def halt(now: Snapshot) -> Halt:
        if now.status not in ACTIVE:
            raise Conflict(_("That debate is not running."))
        reason = BY_A_MANAGER if record.scope.is_chat else N_("It was stopped on request.")
        if member.id == record.starter:
            reason = N_("Its starter stopped it.")
        return Halt(status="stopped", reason=reason)

    log = await context.services.open_debates.require(record.id)
    await log.add(halt)
    await context.dispatcher.wake(log)
    text = _("Stopped {topic}. `retry` goes on from there.", topic=title(context.services, record))
    return Reply(text, data=log.now.record.debate().to_json(), debate=record.id)
