"""Go on with a debate that failed or was stopped."""

import time
from typing import TYPE_CHECKING

from hearhear.bot.commands.command import Command, Conflict, NotAllowed, OverLimit, Reply
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.play.stop import BY_A_MANAGER
from hearhear.bot.commands.rights import require_starter
from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.debates.debate_log import HALTED, Snapshot
from hearhear.bot.debates.lookup import locate
from hearhear.bot.delivery.wording import ending_key
from hearhear.bot.platform.scope import Invocation, Member
from hearhear.bot.starting import rules
from hearhear.bot.store.debates import HOUR
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.log import Resumption
from hearhear.render.markdown import counted

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


async def retry(bot: "Bot", invocation: Invocation, arguments: DebateIdArguments) -> Reply:
    record = await locate(bot, invocation.place, arguments.id, prefer=HALTED)
    member, channel = invocation.member, await ChannelSettings.of(bot.store, invocation)
    if member.id != record.starter and not channel.lets_start(member):
        raise NotAllowed("You may not start a debate in this channel, so you may not retry one.")

    def resume(now: Snapshot) -> Resumption:
        if now.status not in HALTED:
            raise Conflict(f"There is nothing to retry: that debate is {now.status}.")
        if not member.manager:
            _check(now, member, bot.settings.hearhear_debates_per_hour)
        return Resumption()

    live = await bot.live(record.id)
    if live.now.status == "completed" and await _lacks_posts(bot, record):
        await bot.store.ownership.redeliver(record.id)
    else:
        await rules.reopen(bot, live, resume)
    await bot.dispatcher.wake(live)
    debate = await bot.find(invocation.place, record.id)
    return Reply(f"Going on with {title(bot, record)}.", data=debate.to_json(), debate=record.id)


def _check(now: Snapshot, member: Member, per_hour: int) -> None:
    if now.record.debate().halt_reason == BY_A_MANAGER:
        raise NotAllowed("A manager stopped that debate, so only a manager may go on with it.")
    if now.status == "stopped":
        require_starter(member, now.record, "go on with")
    # Each retry posts messages, calls a member to the floor again, and may pay for calls.
    resumptions = (entry for entry in now.record.log if isinstance(entry, Resumption))
    if 0 < per_hour <= sum(each.at.timestamp() > time.time() - HOUR for each in resumptions):
        raise OverLimit(
            f"That debate was retried {counted(per_hour, 'time')} in the last hour. "
            "Try again later, or ask a manager."
        )


async def _lacks_posts(bot: "Bot", record: StoredDebate) -> bool:
    """As when its thread was locked just before the ballot."""
    done = {post.key for post in await bot.store.posts.of(record.id) if post.done}
    return record.scope.is_chat and ending_key(record.log) not in done


COMMAND = Command(
    "retry", "Go on with a debate that failed or was stopped.", DebateIdArguments, retry
)
