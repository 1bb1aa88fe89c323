"""Go on with a debate that failed or was stopped."""

from typing import TYPE_CHECKING

from hearhear.bot import admission
from hearhear.bot.channel import Channel
from hearhear.bot.command import (
    Command,
    Conflict,
    NotAllowed,
    Reply,
)
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import (
    OneDebate,
)
from hearhear.bot.commands.rights import require_starter
from hearhear.bot.delivery.wording import ending_key
from hearhear.bot.lookup import locate
from hearhear.bot.scope import Invocation
from hearhear.bot.store.records import Record

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


async def retry(bot: "Bot", invocation: Invocation, arguments: OneDebate) -> Reply:
    record = await locate(bot, invocation.place, arguments.id, prefer=("failed", "stopped"))
    member, status = invocation.member, record.debate().status
    if status == "stopped":
        require_starter(member, record, "go on with")
    if member.id != record.starter and not (await Channel.of(bot.store, record.scope)).lets_start(
        member
    ):
        raise NotAllowed("You may not start a debate in this channel, so you may not retry one.")
    if status in ("failed", "stopped"):
        await admission.require_room(bot, record.scope)
    elif status == "completed" and await _lacks_posts(bot, record):
        await bot.store.ownership.redeliver(record.id)
    else:
        raise Conflict(f"There is nothing to retry: that debate is {status}.")
    await bot.resume(record.id)
    debate = await bot.find(invocation.place, record.id)
    return Reply(f"Going on with {title(bot, record)}.", data=debate.to_json(), debate=record.id)


async def _lacks_posts(bot: "Bot", record: Record) -> bool:
    """As when its thread was locked while the speeches were paced."""
    done = {post.key for post in await bot.store.posts.of(record.id) if post.done}
    return record.scope.is_chat and ending_key(record.log) not in done


COMMAND = Command("retry", "Go on with a debate that failed or was stopped.", OneDebate, retry)
