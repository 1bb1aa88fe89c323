"""Stop a debate."""

from typing import TYPE_CHECKING

from hearhear.bot.commands.command import Command, Conflict, Reply
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.rights import require_starter
from hearhear.bot.debates.debate_log import GOING, Snapshot
from hearhear.bot.debates.lookup import locate
from hearhear.bot.platform.scope import Invocation
from hearhear.engine.state.log import Halt

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

BY_A_MANAGER = "A manager stopped it."
"""`retry` knows such a halt by these words, which are stored: keep them as they are."""


async def stop(bot: "Bot", invocation: Invocation, arguments: DebateIdArguments) -> Reply:
    member = invocation.member
    record = await locate(bot, invocation.place, arguments.id, prefer=GOING, member=member.id)
    require_starter(member, record, "stop")

    def halt(now: Snapshot) -> Halt:
        if now.status not in GOING:
            raise Conflict(f"That debate is not running: it is {now.status}.")
        reason = "Its starter stopped it." if member.id == record.starter else BY_A_MANAGER
        return Halt(status="stopped", reason=reason)

    live = await bot.live(record.id)
    await live.add(halt)
    await bot.dispatcher.wake(live)
    text = f"Stopped {title(bot, record)}. `retry` goes on from there."
    return Reply(text, data=live.now.record.debate().to_json(), debate=record.id)


COMMAND = Command("stop", "Stop a debate.", DebateIdArguments, stop)
