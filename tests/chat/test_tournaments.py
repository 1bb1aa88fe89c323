import asyncio

import pytest

from testkit.waiting import until
from tests.chat.classroom import MODEL, Classroom, pairs_in


async def opened(server, students=("ann", "bob", "cat"), **arguments):
    school = Classroom(server.chat, students)
    await school.open(**arguments)
    return school


async def test_rooms_are_outside_the_limits_and_members_cannot_bend_them(start):
    server = await start(hearhear_debates_per_channel=1, hearhear_member_share=0.001)
    school = await opened(server, rounds=1, words=50)
    card = await school.card("3 entrants")
    assert "Only those who manage" in (await server.chat.press(card, "Manage")).text
    people, with_model = await school.start(1)
    assert MODEL in with_model.pair
    first = people.pair[0]
    await school.card(f"waiting for {first}")
    assert "60" in (await people.speak(first, "opening", "word " * 60)).text
    note = await server.run("note", text="I am right.", id=people.debate, by=first)
    assert "Only those who manage" in note.text
    await server.hold("Tea or coffee?", by="mod")

    await asyncio.gather(people.debate_it(), with_model.debate_it())
    assert "overrule it" in (await school.run("note", text="Late.", id=people.debate)).text
    winner, loser, points = people.ballot()
    final = await school.card("Final standings")
    assert f"{winner} · 1–0 · {points[winner]}.00 · 0" in final.text and not final.pinged

    controls = await school.press(final, "Manage")
    for _ in range(2):
        await school.press(controls, "Overrule", winner=loser, reason=f"{winner} read it out.")
    await school.card(f"{loser} · 1–0")
    await people.shows("By a manager's ruling")
    assert len(people.saying("A manager rules that")) == 1
    verdict = (await server.bot.store.archive.get(people.debate)).debate().to_json()["verdict"]
    assert verdict["winner"] != verdict["ballots"][0]["winner"]
    (row,) = (row for row in (await school.standings())[1] if row["Name"] == loser)
    assert (row["Round 1 result"], row["Round 1 result before overruling"]) == ("won", "lost")


async def test_a_manager_starts_only_the_draw_that_they_saw(server):
    school = await opened(server, ("ann", "bob", "cat", "dan"))
    draw = await school.draw(1)
    (a, b), (c, d) = pairs_in(draw)
    swapped = await school.press(draw, "Swap", entrant=b, other=c)
    assert [set(pair) for pair in pairs_in(swapped)] == [{a, c}, {b, d}]
    assert "nothing has started" in (await school.press(draw, "Start round 1")).text
    card = await school.card("is drawn")
    assert "Homework" not in card.text

    assert "must admit you" in (await server.chat.press(card, "Join", member="eve")).text
    admitted = await school.manage("Admit eve")
    assert "drawn afresh" in admitted.text and len(pairs_in(admitted)) == 3
    assert not school.headlines(1)


async def test_a_round_that_does_not_fit_the_budget_starts_no_room(start):
    server = await start(hearhear_daily_tokens=25_000)
    school = await opened(server, [f"student{number}" for number in range(8)])
    draw = await school.draw(1)
    assert "No room has started" in (await school.press(draw, "Start round 1")).text
    assert not server.model.requests
    await server.restart_bot(hearhear_daily_tokens=1_000_000)
    assert len(await school.start(1, draw)) == 4


async def test_forget_leaves_the_others_results_standing(server):
    school = await opened(server, ("=ann", "bob", "cat"), rounds=2)
    people, with_model = await school.start(1)
    await asyncio.gather(people.debate_it(), with_model.debate_it())
    winner, loser, _ = people.ballot()
    await school.manage("Overrule", winner=loser, reason=f"{winner} read it out.")
    await school.card("In the lead")
    _, before = await school.standings()
    assert "'=ann" in [row["Name"] for row in before]

    gone = [winner, *set(with_model.pair) - {MODEL}]
    for name in gone:
        await server.run("forget", confirm=True, by=name)
    _, after = await school.standings()
    figures = ("Rank", "Wins", "Average points", "Opponents' wins", "Round 1 result")
    assert [[r[k] for k in figures] for r in after] == [[r[k] for k in figures] for r in before]
    assert sorted(row["Name"].lstrip("'") for row in after) == sorted(
        [loser, *["A former member"] * 2]
    )
    await until(lambda: not any(name in school.cards[-1].text for name in gone))
    for table in ("tournaments", "entrants", "plans", "entries"):
        stored = str(await server.bot.store.database.read(f"SELECT * FROM {table}"))
        assert not any(f"{name} " in stored or f"'{name}'" in stored for name in gone)
        assert not any(server.chat.member(name) in stored for name in gone)


async def test_one_who_is_forgotten_in_mid_debate_forfeits(server):
    school = await opened(server, ("ann", "bob"), rounds=2)
    (room,) = await school.start(1)
    await server.run("forget", confirm=True, by="ann")
    await school.card("bob won by forfeit")
    assert await server.bot.store.archive.get(room.debate) is None


async def test_a_stopped_room_is_decided_by_a_manager_and_ending_stops_the_rest(server):
    school = await opened(server, ("ann", "bob", "cat", "dan"))
    stopped, other = await school.start(1)
    ruling = {"winner": stopped.pair[1], "reason": "The other left."}
    assert "no result yet" in (await school.manage("Overrule", **ruling)).text
    await school.run("stop", id=stopped.debate)
    await school.manage("Overrule", **ruling)
    assert "does not go on" in (await school.run("retry", id=stopped.debate)).text
    assert "The other left." in (await school.run("ballot", id=stopped.debate)).text

    await school.press(await school.manage("End"), "End it")
    assert not (await other.shows("A manager ended the tournament")).buttons
    assert f"**1.** {stopped.pair[1]} · 1–0" in (await school.card("Final standings")).text
    assert "is open" in (await school.run("tournament")).text


async def test_what_cannot_be_held_is_refused_with_the_cause(server):
    school = Classroom(server.chat)
    assert "Only those who manage" in (await school.run("tournament", by="ann")).text
    refusal = (await school.run("tournament", format="parliamentary")).text
    assert "one against one" in refusal and "lincoln-douglas" in refusal
    direct = server.chat.direct("mod")
    assert "in a channel" in (await server.run("tournament", by="mod", channel=direct)).text
    await school.open()
    assert "at least two" in (await school.draw(1)).text
    assert "has a tournament already" in (await school.run("tournament", rounds=2)).text


async def test_the_card_stands_once_whatever_befalls_it(server):
    server.chat.hang_up_after_storing("Press Join")
    school = await opened(server, ("ann", "ann", "bob"))
    await server.chat.press(await school.card("2 entrants"), "Leave", member="bob")
    card = await school.card("1 entrant")
    assert len(school.cards) == 1
    server.chat.delete_message(card)
    await school.run("tournament")
    assert "ann" in (await school.card("1 entrant")).text


@pytest.mark.slow
async def test_an_absentee_forfeits_when_the_clock_runs_out(server):
    school = await opened(server, ("ann", "bob"), rounds=1, minutes=0.02)
    (room,) = await school.start(1)
    await room.shows(f"{room.pair[0]} forfeits")
    assert f"{room.pair[1]} · 1–0 · no points" in (await school.card("Final standings")).text


async def test_extending_the_clock_moves_the_deadline_and_tells_the_speaker(server):
    school = await opened(server, ("ann", "bob"), minutes=10)
    (room,) = await school.start(1)
    await room.shows("within 10 minutes")
    await school.manage("Extend the clock", minutes=30)
    call = await room.shows("within 40 minutes")
    assert call.pinged == {server.chat.member(room.pair[0])}
    assert "Your speech is in" in (await room.speak(room.pair[0], "opening")).text


async def test_a_student_retries_a_failed_room_in_a_full_channel(start):
    server = await start(hearhear_debates_per_channel=1)
    school = await opened(server, ("ann", "bob"))
    (room,) = await school.start(1)
    await server.begin("Tea or coffee?", play="pro", by="mod")
    server.script = lambda seen: "No ballot today." if seen.schema else None
    for stage in ("opening", "closing"):
        for student in room.pair:
            await room.speak(student, stage)
    failure = await room.shows("cannot go on")
    await school.card("⚠️")
    server.script = None
    assert "Going on" in (await server.chat.press(failure, "Retry", member="bob")).text
    await school.card("Rooms done: 1 of 1")


async def test_a_channel_without_threads_is_refused(server):
    school = Classroom(server.chat)
    if server.chat.platform == "discord":
        server.chat.deny(school.channel, "create_public_threads")
    else:
        server.chat.state.channels[school.channel].threadable = False
    assert "thread" in (await school.run("tournament")).text
    assert not await server.bot.store.database.read("SELECT * FROM tournaments")


async def test_a_mention_shows_the_class_no_topic_before_its_round(server):
    school = await opened(server)
    await school.draw(1)
    answer = await server.chat.mention("tournament", channel=school.channel, member="mod")
    if not answer.private:
        assert "Homework" not in answer.text
        answer = await school.press(answer, "Show me")
    assert answer.private and "Homework" in answer.text
