"""Starting a debate from a form, and giving a speech in one."""

import pytest

from testkit.waiting import until
from tests.chat.server import TOPIC


async def called(server, **arguments):
    thread = await server.begin(rounds=1, play="pro", **arguments)
    await thread.at_rest()
    return thread, thread.saying("the floor is yours")


async def first_speech(thread):
    await thread.at_rest()
    return (await thread.stored()).speeches[0].text


async def test_a_mention_is_the_speech_of_whoever_has_the_floor(server):
    thread, call = await called(server)
    assert "150 words" in call.text and "<t:" in call.text
    where = {"channel": server.general, "thread": thread.id}
    await server.chat.mention("Stop the cars now.", member="bob", **where)
    assert (await thread.stored()).speeches == []
    await server.chat.mention("Stop the cars now.", **where)
    assert await first_speech(thread) == "Stop the cars now."
    assert next(each for each in thread.messages if each.id == call.id).buttons == []


async def test_so_is_a_file(server):
    thread, _ = await called(server)
    files = {"case.txt": b"Cars are loud."}
    await server.chat.mention("", channel=server.general, thread=thread.id, files=files)
    assert await first_speech(thread) == "Cars are loud."


async def test_a_case_of_six_thousand_characters_fits_the_form(server):
    thread, call = await called(server)
    await server.chat.press(call, "Speak", form={"text": "a" * 3000, "text+1": "b" * 3000})
    assert await first_speech(thread) == f"{'a' * 3000}\n\n{'b' * 3000}"


@pytest.mark.parametrize("card", ["help", "history"])
async def test_the_new_debate_form_takes_sides_a_style_and_a_file(server, card):
    files = "file" if server.platform == "discord" else "files"
    form = {"topic": "Lunch", "seats": "Soup, Salad", "style": "roast"}
    form[files] = {"menu.txt": b"Soup costs four euros."}
    answer = await server.chat.press(await server.run(card), "New debate", form=form)
    plan = (await (await server.thread_of(answer)).stored()).plan
    assert [side.label for side in plan.sides] == ["Soup", "Salad"]
    assert plan.options.style == "roast" and "four euros" in plan.options.context


async def test_a_refused_form_keeps_what_was_typed(server):
    chat, form = server.chat, {"topic": TOPIC, "seats": "One"}
    refused = await chat.press(await server.run("help"), "New debate", form=form)
    assert "two different" in refused.text and refused.private
    if server.platform == "slack":  # The form is still open.
        answer = await chat.submit(refused, form | {"seats": "Ban, Keep"})
    else:
        answer = await chat.press(refused, "Edit and send again", form={"seats": "Ban, Keep"})
    assert (await (await server.thread_of(answer)).stored()).topic == TOPIC


@pytest.mark.parametrize(
    ("format", "side", "name", "seated"),
    [("ld", "neg", "lincoln-douglas", "con"), ("BP", "gov", "parliamentary", "og")],
)
async def test_debaters_shorthand_is_understood(server, format, side, name, seated):
    thread = await server.begin(format=format, play=side)
    await until(lambda: thread.saying("the floor is yours"))
    plan = (await thread.stored()).plan
    assert (plan.format, {seat.side for seat in plan.seats if seat.human}) == (name, {seated})


@pytest.mark.parametrize("start", ["discord"], indirect=True)
async def test_without_embed_links_cards_go_as_text(server):
    server.chat.deny("general", "embed_links")
    thread = await server.hold()
    assert "Winner" in thread.ballot.text and not thread.headline.is_card
    assert "The judge has ruled" in thread.headline.text


@pytest.mark.parametrize("start", ["slack"], indirect=True)
async def test_app_home_lists_only_the_debates_of_the_members_channels(server):
    chat = server.chat
    await server.hold()
    chat.state.channels[server.general].members.add(chat.member("bob"))
    assert TOPIC in await chat.home("bob")
    outsiders = await chat.home("cat")
    assert "/debate" in outsiders and TOPIC not in outsiders


async def test_a_short_line_that_reads_as_a_command_is_not_taken_for_the_speech(server):
    thread, _ = await called(server)
    where = {"channel": server.general, "thread": thread.id}
    assert "Begin with `speak`" in (await server.chat.mention("note it rains", **where)).text
    assert "Noted" in (await server.chat.mention("/note it rains", **where)).text
    assert (await thread.stored()).speeches == []


async def test_a_mention_takes_an_open_seat(server):
    thread, _ = await called(server, opponent="anyone")
    where = {"channel": server.general, "thread": thread.id}
    await server.chat.mention("Cars are loud.", **where)
    await thread.at_rest()
    await server.chat.mention("Cars are useful.", member="bob", **where)
    assert [each.speaker for each in (await thread.stored()).speeches] == ["ann", "bob"]


@pytest.mark.parametrize("start", ["discord"], indirect=True)
async def test_a_refused_file_does_not_stay_in_the_form(server):
    form = {"topic": TOPIC, "file": {"art.pdf": b"%PDF-damaged"}}
    refused = await server.chat.press(await server.run("help"), "New debate", form=form)
    assert "Attach your files again" in refused.text
    assert "Starting" in (await server.chat.press(refused, "Edit and send again")).text


async def test_a_chat_message_may_begin_with_the_name_of_a_button(server):
    answer = await server.chat.mention("question: why is the sky blue?", channel=server.general)
    assert "sky blue" in server.model.requests[-1].prompt and "floor" not in answer.text


async def test_the_line_that_previews_the_ballot_keeps_the_winner_back(server):
    before, _, after = (await server.hold()).ballot.text.partition("The result is in")
    assert ["Winner" in each or "Tie" in each for each in (before, after)] == [False, True]
