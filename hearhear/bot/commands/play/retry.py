"""Go on with a debate that failed or was stopped."""

import time

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.play.stop import BY_A_MANAGER
from hearhear.bot.commands.rights import require_starter
from hearhear.bot.debates.debate_log import HALTED, Snapshot
from hearhear.bot.delivery.items import ending_key
from hearhear.bot.errors import Conflict, NotAllowed, OverLimit
from hearhear.bot.platform.scope import Member
from hearhear.bot.services import Services
from hearhear.bot.starting import rules
from hearhear.bot.store.debates import HOUR
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.results.verdict import overruling
from hearhear.engine.state.human_turns import FINAL_HALTS
from hearhear.engine.state.log import Resumption
from hearhear.i18n import _, ngettext, sentences


@command("Go on with a debate that failed or was stopped.", posts_debate=True, runs_debate=True)
async def retry(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    services = context.services
    record = await context.locate(arguments.id, prefer=HALTED)
    member, channel = context.invocation.member, await context.channel()
    if member.id != record.starter and not channel.lets_start(member):
        raise NotAllowed(_("You may not start a debate in this channel, so you may not retry one."))

    def resume(now: Snapshot) -> Resumption:
        if now.status not in HALTED:
            raise Conflict(
                _("There is nothing to retry: that debate has not failed or been stopped.")
            )
        if (reason := now.record.debate().halt_reason) in FINAL_HALTS:
            raise Conflict(sentences(_(reason), _("Start another debate.")))
        if overruling(now.record.log):
            raise Conflict(_("A manager has named that debate's winner, so it does not go on."))
        if not member.manager:
            _check(now, member, services.settings.hearhear_debates_per_hour)
        return Resumption()

    log = await services.open_debates.require(record.id)
    if log.now.status == "completed" and await _lacks_posts(services, record):
        await services.store.ownership.redeliver(record.id)
    else:
        await rules.reopen(services, context.invocation, log, resume)
    await context.dispatcher.wake(log)
    record = await context.locate(record.id)
    debate = record.debate(await services.voting.count(record))
    return Reply(
        _("Going on with {topic}.", topic=title(services, record)),
        data=debate.to_json(),
        debate=record.id,
    )


def _check(now: Snapshot, member: Member, per_hour: int) -> None:
    if now.record.debate().halt_reason == BY_A_MANAGER:
        raise NotAllowed(_("A manager stopped that debate, so only a manager may go on with it."))
    if now.status == "stopped":
        require_starter(member, now.record)
    # Each retry posts messages, calls a member to the floor again, and may pay for calls.
    resumptions = (entry for entry in now.record.log if isinstance(entry, Resumption))
    if 0 < per_hour <= sum(each.at.timestamp() > time.time() - HOUR for each in resumptions):
        raise OverLimit(
            ngettext(
                "That debate was retried {count} time in the last hour. Try again later, or "
                "ask a manager.",
                "That debate was retried {count} times in the last hour. Try again later, or "
                "ask a manager.",
                per_hour,
            )
        )


async def _lacks_posts(services: Services, record: StoredDebate) -> bool:
    """Whether its ending was never posted, as when its thread was locked before the ballot."""
    done = {post.key for post in await services.store.posts.of(record.id) if post.done}
    return record.scope.is_chat and ending_key(record.log) not in done
