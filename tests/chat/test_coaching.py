import asyncio
import csv
import io
import re

import pytest

from hearhear.bot.platform.scope import Invocation, Member
from testkit.waiting import until
from tests.coach import ADVICE, CLOSING, OPENING, coaching

discord_only = pytest.mark.parametrize("start", ["discord"], indirect=True)


def coach_calls(server):
    return [seen for seen in server.model.requests if "drill" in str(seen.schema)]


async def played(server, topic="Ban cars", by="ann", **arguments):
    server.script = coaching
    thread = await server.begin(topic, rounds=1, play="pro", by=by, **arguments)
    for text in (OPENING, CLOSING):
        await thread.at_rest()
        await server.run("speak", text=text, by=by)
    await thread.at_rest()
    return thread


async def test_coaching_is_private_checked_paid_once_and_recalled(server):
    assert "not spoken" in (await server.run("coach")).text
    first = await played(server)
    answer = await server.chat.press(first.ballot, "Coach me")
    assert answer.private and not answer.pinged
    for words in ("“poison the air”", "Con went unanswered", "Walkers stop.", "Rebut one point"):
        assert words in answer.text
    assert "Invented" not in answer.text and "Last time" not in answer.text
    assert "no speech" in (await server.chat.press(first.ballot, "Coach me", member="bob")).text

    await server.hold("A debate that she only watched")
    assert "Ban cars" in (await server.run("coach")).text and len(coach_calls(server)) == 1

    await played(server, "Ban vans")
    later = (await server.run("coach")).text
    assert f"<earlier>\n{ADVICE}" in coach_calls(server)[-1].prompt
    assert ADVICE in later.partition("What worked")[0] and "You followed it." in later


@discord_only
async def test_a_second_request_pays_nothing_and_a_failure_can_be_asked_again(server):
    await played(server)
    server.script = None  # Its quotations are then nonsense.
    assert "no advice that fits" in (await server.run("coach")).text
    server.script = coaching
    server.gate.clear()
    asking = asyncio.create_task(server.bot.run("coach", await _as_ann(server), {}))
    await until(lambda: len(coach_calls(server)) == 2)
    assert "being written" in (await server.run("coach")).text
    server.gate.set()
    assert (await asking).data["advice"] == ADVICE and len(coach_calls(server)) == 2


async def _as_ann(server):
    (id,) = (await server.bot.store.database.read("SELECT id FROM debates"))[0]
    record = await server.bot.store.archive.get(id)
    return Invocation(record.origin, Member(record.starter, "ann"))


async def test_coaching_that_is_asked_for_in_a_mention_is_not_shown_to_others(server):
    await played(server)
    answer = await server.chat.mention("coach", channel=server.general)
    if server.platform == "discord":
        assert not coach_calls(server)
        answer = await server.chat.press(answer, "Show me")
    assert answer.private and ADVICE in answer.text


async def test_a_record_is_ones_own_and_a_manager_has_everyones(server):
    assert "no results" in (await server.run("record")).text
    first = await played(server, "=1+1 beats cars", difficulty="novice")
    await played(server, "Ban vans")
    await played(server, "Ban bikes", by="bob")
    answer = await server.run("record")
    assert answer.private and "novice" in answer.text and "bikes" not in answer.text
    assert answer.files["marks.png"].startswith(b"\x89PNG")

    async def rows(member):
        (file,) = (await server.run("record", csv=True, by=member)).files.values()
        return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))

    assert [row["member"] for row in await rows("bob")] == ["bob"]
    row, *others = await rows("mod")
    verdict = (await first.stored()).verdict
    assert [each["member"] for each in others] == ["ann", "bob"]
    assert row["topic"] == "'=1+1 beats cars"
    assert row["outcome"] == {"pro": "won", "con": "lost", "tie": "tied"}[verdict.winner]
    assert float(row["mark"]) == round(verdict.points["pro"] / 8, 1)


@discord_only
@pytest.mark.parametrize("how", ["forget", "retention"])
async def test_coaching_and_results_go_with_their_debate(server, how):
    await played(server)
    await server.run("coach")
    database = server.bot.store.database
    assert await database.read("SELECT body FROM coachings WHERE body IS NOT NULL")
    if how == "forget":
        await server.run("forget", confirm=True)
    else:
        await database.write(("UPDATE debates SET created_at = 0",))
        await server.bot.store.erasure.expire(30)
    assert await database.read("SELECT * FROM coachings") == []
    assert "no results" in (await server.run("record")).text


@discord_only
async def test_forget_leaves_the_other_members_result_and_no_coaching_that_quotes_them(server):
    server.script = coaching
    thread = await server.begin(rounds=1, open_seats=True)
    await thread.at_rest()
    for member, seat in (("ann", "Pro"), ("bob", "Con")):
        await server.chat.press(thread.saying("Take a seat"), seat, member=member)
    turns = [OPENING, "Zebras need the vans too.", CLOSING, "No."]
    for member, text in zip(["ann", "bob"] * 2, turns, strict=True):
        await thread.at_rest()
        await server.run("speak", text=text, by=member)
    await thread.at_rest()
    assert "Zebras" in (await server.run("coach")).text
    before = (await server.run("record")).text

    await server.run("forget", confirm=True, by="bob")
    tables = ("plans", "entries", "principals", "coachings")
    stored = str([await server.bot.store.database.read(f"SELECT * FROM {t}") for t in tables])
    assert not re.findall(rf"\b(?:{server.chat.member('bob')}|bob|Zebras)\b", stored)
    assert (await server.run("record")).text == before
    assert "no results" in (await server.run("record", by="bob")).text
