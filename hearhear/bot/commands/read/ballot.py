"""The whole ballot, with its evidence."""

from typing import TYPE_CHECKING

from hearhear.bot.commands.command import Command, Reply
from hearhear.bot.commands.describing import links, standing, title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.debates.lookup import locate
from hearhear.bot.platform.scope import Invocation
from hearhear.render import ballot_text

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


async def ballot(bot: "Bot", invocation: Invocation, arguments: DebateIdArguments) -> Reply:
    record = await locate(bot, invocation.place, arguments.id, prefer=("completed",), reading=True)
    debate = record.debate()
    if verdict := debate.verdict:
        text = ballot_text.full(debate, await links(bot, record))
    else:
        text = "It has no ballot." if debate.status == "completed" else standing(record)
    data = verdict.to_json() if verdict else None
    return Reply(f"{title(bot, record)}\n\n{text}", data=data, debate=record.id)


COMMAND = Command(
    "ballot",
    "Show the whole ballot: clashes, quotations, points and advice.",
    DebateIdArguments,
    ballot,
)
