"""Files, threads and mentions that come with a request."""

import pytest

from tests.chat.server import TOPIC


async def mention(server, text, **more):
    return await server.chat.mention(text, channel=server.general, **more)


async def plan_of(server, answer):
    return (await (await server.thread_of(answer)).stored()).plan


async def test_no_file_is_read_for_a_member_who_may_not_start_a_debate(server):
    await server.run("settings", starters="managers", by="mod")
    answer = await mention(server, f"debate {TOPIC}", files={"art.pdf": b"%PDF-damaged"})
    assert "may not start" in answer.text


async def test_chat_reads_an_attached_file_and_says_that_it_left_a_picture_out(server):
    files = {"message.txt": b"The ferry leaves at noon.", "map.png": b"\x89PNG"}
    answer = await mention(server, "When does it leave?", files=files)
    assert "The ferry leaves at noon." in server.model.requests[-1].prompt
    assert "can't read pictures" in answer.text


@pytest.mark.parametrize(
    ("text", "told"), [("", "What shall I do with that?"), ("verdict", "reads no files")]
)
async def test_a_file_that_cannot_be_used_is_not_dropped_without_a_word(server, text, told):
    assert told in (await mention(server, text, files={"message.txt": b"Long."})).text


async def test_a_speech_may_come_as_a_file(server):
    thread = await server.begin(rounds=1, play="pro")
    await thread.at_rest()
    await mention(server, "speak", files={"message.txt": b"Cars are loud."})
    assert (await thread.stored()).speeches[0].text == "Cars are loud."


async def test_the_word_this_is_never_debated(server):
    assert "Tell me what to debate" in (await mention(server, "debate this")).text
    assert not server.model.requests


@pytest.mark.parametrize(
    "typed",
    [
        "`debate Cats beat dogs rounds:1`",
        "*debate Cats beat dogs rounds:1*",
        "**debate** Cats beat dogs rounds:1",
        "debate Cats beat dogs *rounds:1*",
        ":wave: debate Cats beat dogs rounds:1",
        ":party-parrot: 🎉 _debate_ Cats beat dogs rounds:1",
    ],
)
async def test_emoji_and_styles_round_a_command_change_nothing(server, typed):
    plan = await plan_of(server, await mention(server, typed))
    assert (plan.topic, plan.rounds) == ("Cats beat dogs", 1)


async def test_members_and_channels_reach_the_model_by_name(server):
    bob, news = server.chat.member("bob"), server.chat.channel("news")
    answer = await server.run("debate", topic=f"Should <@{bob}> run <#{news}>?", rounds=1)
    assert (await plan_of(server, answer)).topic == "Should @bob run #news?"
