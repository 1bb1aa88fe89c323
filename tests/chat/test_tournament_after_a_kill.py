"""A class of 31 plays four rounds under the platforms' rate limits, with the bot as a process."""

import asyncio
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from fractions import Fraction

import pytest

from testkit.processes import Hearhear, environment
from testkit.standins.models import ModelStandin
from testkit.standins.postgres import fresh_database
from testkit.waiting import until
from tests.chat.classroom import MODEL, Classroom, pairs_in
from tests.chat.server import PLATFORMS


def count_by_hand(results):
    """By name: the rank, wins, average points and opponents' wins."""
    wins = Counter(winner for winner, _, _ in results if winner != MODEL)
    opponents, points = defaultdict(list), defaultdict(list)
    for winner, loser, given in results:
        opponents[winner].append(loser)
        opponents[loser].append(winner)
        for name, each in given.items():
            points[name].append(each)
    merit = {
        name: (
            wins[name],
            Fraction(sum(points[name]), len(points[name])),
            sum(wins[o] for o in met),
        )
        for name, met in opponents.items()
        if name != MODEL
    }
    return {
        name: (1 + sum(other > own for other in merit.values()), *own)
        for name, own in merit.items()
    }


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("platform", "workers", "size"),
    [
        *(pytest.param(platform, 0, 31, marks=pytest.mark.slow) for platform in PLATFORMS),
        pytest.param("slack", 1, 7, marks=pytest.mark.postgres),
    ],
)
async def test_four_rounds(platform, workers, size, tmp_path):
    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(ModelStandin())
        chat = await stack.enter_async_context(PLATFORMS[platform]())
        env = environment(tmp_path, model.env, chat.env, {"HEARHEAR_RETRY_SECONDS": "0.2"})
        if workers:
            env["HEARHEAR_DATABASE"] = stack.enter_context(fresh_database())
        serve, *_ = [
            await stack.enter_async_context(Hearhear(command, tmp_path, env))
            for command in ["serve", *["worker"] * workers]
        ]
        await chat.connected()
        school = Classroom(chat, [f"student{number:02}" for number in range(size)])
        results = []

        async def debate(rooms):
            await asyncio.gather(*(room.debate_it() for room in rooms))
            results.extend(room.ballot() for room in rooms)

        # Round 1: Start is pressed twice, someone comes late, and a ballot is overruled.
        await school.open(rounds=4)
        draw = await school.draw(1)
        answers = await asyncio.gather(*(school.press(draw, "Start round 1") for _ in range(2)))
        assert sorted("is starting" in each.text for each in answers) == [False, True]
        rooms = await school.rooms(1, draw)
        assert sum(MODEL in room.pair for room in rooms) == 1
        await debate(rooms)
        await chat.press(await school.card("In the lead"), "Join", member="latecomer")
        await school.manage("Admit latecomer")
        winner, loser, points = results[0]
        await school.manage("Overrule", winner=loser, reason="The judge missed a concession.")
        results[0] = (loser, winner, points)

        # Round 2: the bot is killed while it opens the rooms.
        draw = await school.draw(2)
        await school.press(draw, "Start round 2")
        await until(lambda: school.headlines(2))
        await serve.kill()
        await chat.drop_connection()
        await serve.start()
        await chat.connected()
        await debate(await school.rooms(2, draw))

        # Round 3: one student is away, is given more time, and is withdrawn.
        *others, empty = await school.start(3)
        absentee, present = empty.pair
        await debate(others)
        await school.card(f"Rooms done: {len(others)} of")
        await school.card(f"waiting for {absentee}")
        assert "in 1 room" in (await school.manage("Extend the clock", minutes=5)).text
        await school.manage("Withdraw", entrant=absentee)
        results.append((present, absentee, {}))

        draw = await school.draw(4)
        assert absentee not in draw.text and len(pairs_in(draw)) == len(others) + 1
        await debate(await school.start(4, draw))
        final = await school.card("Final standings")
        _, rows = await school.standings()

        expected = count_by_hand(results)
        assert len(expected) == size + 1 == len(rows)
        for row in rows:
            rank, wins, average, strength = expected[row["Name"]]
            figures = (row["Rank"], row["Wins"], row["Average points"], row["Opponents' wins"])
            assert tuple(map(float, figures)) == (rank, wins, round(float(average), 2), strength)
            assert f"**{rank}.** {row['Name']}" in final.text
        assert len({frozenset(each[:2]) for each in results}) == len(results)
        assert sum(len(school.headlines(number)) for number in (1, 2, 3, 4)) == len(results)
        assert len(school.cards) == 1
        assert "Traceback" not in (tmp_path / "serve.log").read_text()
