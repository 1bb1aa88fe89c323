import re

import pytest

from testkit.waiting import until


async def invited(server):
    thread = await server.begin(rounds=1, play="pro", opponent=f"<@{server.chat.member('bob')}>")
    return thread, await until(lambda: thread.saying("will you speak for Con?"))


async def held(server):
    thread, invitation = await invited(server)
    await server.chat.press(invitation, "Accept", member="bob")
    for member, text in (("ann", "Air."), ("bob", "Zebras."), ("ann", "Noise."), ("bob", "Vans.")):
        await thread.at_rest()
        await server.run("speak", text=text, by=member)
    await thread.at_rest()
    return thread


async def test_a_named_opponent_accepts_before_anyone_speaks(server):
    thread, invitation = await invited(server)
    assert invitation.pinged == {server.chat.member("bob")}
    assert "pressed Accept" in (await server.run("speak", text="Early.")).text
    assert "someone else" in (await server.chat.press(invitation, "Accept")).text
    await server.chat.press(invitation, "Accept", member="bob")
    await until(lambda: thread.saying("the floor is yours"))


async def test_an_opponent_who_declines_loses_nothing_and_is_not_asked_again(server):
    thread, invitation = await invited(server)
    await server.chat.press(invitation, "Decline", member="bob")
    await thread.at_rest()
    assert (await thread.stored()).verdict is None
    assert "declined" in (await server.run("retry")).text
    assert "Deleted" in (await server.run("delete", id=thread.debate)).text


@pytest.mark.slow
async def test_an_invitation_that_is_not_answered_is_no_forfeit(start):
    thread, _ = await invited(await start(hearhear_turn_minutes=1 / 60))
    await until(lambda: thread.saying("did not accept in time"))
    assert (await thread.stored()).verdict is None


async def test_only_a_manager_reopens_or_deletes_a_result_between_members(server):
    thread = await held(server)
    for name, arguments in (("note", {"text": "I won."}), ("delete", {"id": thread.debate})):
        assert "Only those who manage" in (await server.run(name, **arguments)).text
    assert "ruling again" in (await server.run("note", text="Trams exist.", by="mod")).text
    await thread.at_rest()
    assert "Deleted" in (await server.run("delete", id=thread.debate, by="mod")).text


@pytest.mark.parametrize(
    ("member", "words", "other"), [("ann", "Noise", "bob"), ("bob", "Zebras", "ann")]
)
async def test_forget_takes_a_members_name_and_words_and_leaves_the_result(
    server, member, words, other
):
    thread = await held(server)
    before, database = (await thread.stored()).verdict, server.bot.store.database
    await server.run("forget", confirm=True, by=member)
    after = (await thread.stored()).verdict
    assert (after.winner, after.points) == (before.winner, before.points)
    tables = ("debates", "plans", "entries", "principals")
    stored = str([await database.read(f"SELECT * FROM {table}") for table in tables])
    assert not re.findall(rf"\b(?:{server.chat.member(member)}|{member}|{words})\b", stored)
    assert "No debate here" in (await server.run("history", search=words)).text
    board = (await server.run("leaderboard")).text
    assert f"{other}:" in board and "of 1" in board and "former" not in board


async def test_blocked_words_cover_context_notes_and_speeches(server):
    await server.run("settings", blocked="spam", by="mod")
    assert "context has a word" in (await server.run("debate", topic="Cats", context="Spam!")).text
    await (await server.begin(rounds=1, play="pro")).at_rest()
    assert "has a word" in (await server.run("note", text="More spam.")).text
    assert "has a word" in (await server.run("speak", text="SPAM wins.")).text


async def test_once_it_has_begun_only_a_manager_stops_it_and_forget_deletes_it(server):
    thread, invitation = await invited(server)
    await server.chat.press(invitation, "Accept", member="bob")
    await thread.at_rest()
    await server.run("speak", text="Air.")
    assert "Only those who manage" in (await server.run("stop")).text
    assert "1 debate" in (await server.run("forget", confirm=True, by="bob")).text


async def test_a_rematch_needs_the_opponents_consent_and_both_members_data(server):
    thread = await held(server)
    again = await server.thread_of(await server.run("rematch", by="bob"))
    invitation = await until(lambda: again.saying("will you speak for"))
    assert invitation.pinged == {server.chat.member("ann")}
    await server.run("forget", confirm=True, by="bob")
    assert "data deleted" in (await server.run("rematch", id=thread.debate)).text
    assert "result stands" in (await server.run("note", text="No.", by="mod")).text


async def test_a_member_takes_a_side_by_its_name(server):
    thread = await server.begin("Tabs or spaces?", rounds=1, play="spaces", opponent="anyone")
    seat = (await thread.stored()).plan.seat("con")
    assert (seat.title, seat.human.name) == ("Spaces", "ann")
