"""Give the next round a topic, and draw its pairs."""

from collections.abc import Mapping

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, FormContents, Reply, command
from hearhear.bot.commands.tournaments.shared import (
    RoundNumber,
    TournamentId,
    find_to_manage,
    with_controls,
)
from hearhear.bot.tournaments import rounds
from hearhear.engine.state.options import Topic


class DrawArguments(Arguments):
    topic: Topic = Field(description="The round's topic. Members see it when the round starts.")
    round: RoundNumber = Field(description="The round's number.")
    tournament: TournamentId = None


async def _topic_so_far(context: CommandContext, given: Mapping[str, str]) -> FormContents:
    _, tournament = await find_to_manage(context, given.get("tournament"))
    return FormContents({"topic": tournament.draw.topic} if tournament.draw else {})


@command(
    "Draw the tournament's next round.",
    prefill=_topic_so_far,
    listed=False,
    in_terminal=False,
    confidential=True,
)
async def draw(context: CommandContext, arguments: DrawArguments) -> Reply:
    rooms, _ = await find_to_manage(context, arguments.tournament)
    (await context.channel()).require_allowed(arguments.topic, "topic")
    return with_controls(
        await rooms.change(lambda now: rounds.drawn(now, arguments.round, arguments.topic))
    )
