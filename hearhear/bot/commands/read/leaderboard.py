"""Ratings within a server."""

import asyncio
from typing import TYPE_CHECKING

from hearhear.bot.commands.command import Command, Reply
from hearhear.bot.commands.fields import NoArguments
from hearhear.bot.platform.scope import Invocation

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


_LATEST = 2000


async def leaderboard(bot: "Bot", invocation: Invocation, arguments: NoArguments) -> Reply:
    from hearhear.bot.store import ratings

    outcomes = await bot.store.archive.outcomes(invocation.scope.server, _LATEST)
    votes = await bot.store.votes.count(outcomes)
    rows = [(outcome, votes[id].after) for id, outcome in outcomes.items()]
    board = await asyncio.to_thread(ratings.leaderboard, rows)
    return Reply(ratings.leaderboard_text(board), data=board.to_json())


COMMAND = Command(
    "leaderboard", "Rate this server's models, personas and members.", NoArguments, leaderboard
)
