"""Ratings within a server."""

import asyncio

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.fields import NoArguments
from hearhear.render.leaderboard import leaderboard_card

_LATEST = 2000


@command("Rate this server's models and members.")
async def leaderboard(context: CommandContext, arguments: NoArguments) -> Reply:
    from hearhear.bot.store import ratings

    store = context.services.store
    outcomes = await store.archive.outcomes(context.invocation.scope.server, _LATEST)
    votes = await store.votes.count(outcomes)
    rows = [(outcome, votes[id].after) for id, outcome in outcomes.items()]
    board = await asyncio.to_thread(ratings.leaderboard, rows)
    return Reply(card=leaderboard_card(board), data=board.model_dump(mode="json"))
