"""Open seats, word limits that bind, and judging a transcript."""

import re

import pytest

from testkit.waiting import until

ROUND = b"Ann: Trams carry more.\nBo: Vans must deliver.\nCy: Nights are free.\nDi: Not for food."


async def test_members_take_seats_by_button_and_forget_reaches_one_who_left(server):
    thread = await server.begin(format="pf", open_seats=True)
    await thread.at_rest()
    offer = thread.saying("Take a seat")

    async def press(label, member):
        return (await server.chat.press(offer, label, member=member)).text

    assert "Nobody has a seat" in await press("Begin", "ann")
    for _ in range(2):
        assert "You are Pro 1" in await press("Pro 1", "bob")
    assert "bob has that seat" in await press("Pro 1", "cyd")
    await press("Con 2", "cyd")
    await press("Leave", "cyd")
    assert "who started" in await press("Begin", "bob")
    await press("Begin", "ann")
    await thread.at_rest()
    assert sum("sits as" in message.text for message in thread.messages) == 2
    assert thread.saying("The line-up").text.count("(model)") == 3
    assert thread.saying("the floor is yours").pinged == {server.chat.member("bob")}
    assert not thread.saying("Take a seat").buttons

    assert "0 debates" in (await server.run("forget", confirm=True, by="cyd")).text
    stored = str(await server.bot.store.database.read("SELECT * FROM entries"))
    assert not re.search(rf"\b(?:cyd|{server.chat.member('cyd')})\b", stored)
    assert "1 debate" in (await server.run("forget", confirm=True, by="bob")).text


async def test_a_speech_over_a_strict_limit_is_kept_and_a_full_length_one_is_taken(server):
    await server.run("settings", strict_words=True, by="mod")
    thread = await server.begin(format="wsdc", play="pro", words=1200)
    call = await until(lambda: thread.saying("in at most 1,200 words"))
    words = [f"word{n}" for n in range(1201)]
    files = {"speech.txt": " ".join(words).encode()}
    answer = await server.chat.mention(
        "speak", channel=server.general, thread=thread.id, files=files
    )
    assert "1,201 words, and the limit is 1,200" in answer.text

    # The form opens with all of it, so that sending it unchanged gives the same count.
    again = await server.chat.press(call, "Speak", form={"text": None})
    assert "1,201 words" in again.text
    await server.chat.press(call, "Speak", form={"text+1": "And so on."})
    (speech, *_) = (await thread.stored()).speeches
    assert speech.text.startswith("word0 word1 ") and speech.text.endswith("word1200")


async def judged(server, text, file=ROUND):
    return await server.chat.mention(text, channel=server.general, files={"round.txt": file})


@pytest.mark.slow
@pytest.mark.parametrize("start", ["slack"], indirect=True)
async def test_a_round_that_people_held_gets_a_formats_ballot_and_is_not_posted_again(server):
    assert "Name every debater with `pro` and `con`" in (await judged(server, "judge")).text
    assert "Attach one file" in (await server.run("judge", topic="Trams")).text
    answer = await judged(server, 'judge Trams beat vans format:pf pro:"Ann, Cy" con:"Bo, Di"')
    thread = await server.thread_of(answer)
    await thread.at_rest()
    notice, ballot = thread.messages
    assert "Ann (Pro) 1, Bo (Con) 1" in notice.text
    assert re.search(r"Speaker points: Ann [\d.]+ · Bo [\d.]+ · Cy [\d.]+ · Di", ballot.text)
    assert "Winner" in ballot.text and "Coach me" not in ballot.buttons


@pytest.mark.slow
async def test_a_transcript_comes_with_the_slash_command_too(server):
    names = {"topic": "Trams", "pro": "Ann, Cy", "con": "Bo, Di"}
    if server.platform == "discord":
        answer = await server.run("judge", file=("round.txt", ROUND), **names)
    else:
        form = await server.chat.slash("/hearhear judge", channel=server.general)
        answer = await server.chat.submit(form, names | {"files": {"round.txt": ROUND}})
    assert "Starting to judge **Trams**" in answer.text
