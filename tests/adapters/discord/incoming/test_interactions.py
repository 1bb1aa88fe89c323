import asyncio
import logging

import pytest

from hearhear.adapters.discord.incoming import mentions
from hearhear.bot.commands import COMMANDS
from hearhear.engine.errors import Refused
from testkit.standins.discord import NotSent

LONG = " ".join(f"Sentence number {number} says little." for number in range(160))


async def test_every_chat_command_is_registered_with_its_arguments(discord, process):
    registered = {command["name"]: command for command in discord.world.commands}
    assert set(registered) == {
        "debate",
        "verdict",
        "history",
        "ask",
        "chat",
        "hearhear",
        "Debate this",
        "Decide this",
    }
    registered |= {command["name"]: command for command in registered["hearhear"]["options"]}
    for name, command in COMMANDS.items():
        assert (name in registered) == command.listed
        if command.listed:
            options = {option["name"] for option in registered[name]["options"]} - {"file"}
            assert options == {parameter.name for parameter in command.parameters}


@pytest.mark.parametrize("wrong", [{"rounds": 0}, {"rounds": "three"}, {"topic": "x" * 1001}])
async def test_bounds_are_declared_and_checked_again_on_arrival(discord, process, model, wrong):
    arguments = {"topic": "Ban cars?"} | wrong
    with pytest.raises(NotSent):
        await discord.command("debate", arguments, channel="general", checked=True)
    answer = await discord.command("debate", arguments, channel="general")
    assert answer.private
    assert next(iter(wrong)) in answer.text.lower()
    assert model.requests == []


async def test_formats_and_debates_are_suggested(discord, process):
    assert (
        "oxford"
        in (await discord.suggestions("debate", "format", "ox", channel="general")).values()
    )
    await process.ballot(await process.debate("Ban cars? " * 99))
    ids = await discord.suggestions("verdict", "id", channel="general")
    assert list(ids.values()) == [(await process.stored()).id]
    assert await discord.suggestions("verdict", "id", channel="elsewhere") == {}


async def test_a_slow_public_command_is_acknowledged_before_its_answer_is_ready(
    discord, process, model
):
    model.going.clear()
    asking = asyncio.create_task(discord.command("chat", {"message": "Hello"}, channel="general"))
    await discord.until(lambda: discord.messages("general"))
    assert not asking.done()
    model.going.set()
    answer = await asking
    assert [message.id for message in discord.messages("general")] == [answer.id]


async def test_a_public_commands_late_error_is_private_and_leaves_nothing(discord, process, model):
    async def refuse_once_acknowledged(request):
        await discord.until(lambda: discord.messages("general"))
        return Refused("The model declined.")

    model.script = refuse_once_acknowledged
    answer = await discord.command("chat", {"message": "Hello"}, channel="general")
    assert answer.private
    assert "declined" in answer.text
    assert discord.messages("general") == []


async def test_a_public_answer_that_outlasts_the_token_goes_to_the_channel(discord, process, model):
    async def take_twenty_minutes(request):
        await discord.until(lambda: discord.messages("general"))
        discord.pass_time(20 * 60)
        return "At long last."

    model.script = take_twenty_minutes
    asking = asyncio.create_task(discord.command("chat", {"message": "Hello"}, channel="general"))
    await discord.until(lambda: any("At long last." in m.text for m in discord.messages("general")))
    asking.cancel()


async def test_a_command_that_discord_gave_up_on_is_not_run(discord, process, model, caplog):
    discord.interactions.deadline = -1
    typing = asyncio.create_task(process.debate())
    await discord.until(lambda: "Unknown interaction" in caplog.text)
    typing.cancel()
    discord.interactions.deadline = 30
    assert "Ban cars?" not in (await discord.command("history", channel="general")).text
    assert model.requests == []


async def test_a_long_answer_arrives_whole_in_numbered_parts(discord, process, model):
    model.queue(LONG, LONG)
    by_command = await discord.command("chat", {"message": "Go on"}, channel="general")
    assert discord.messages("general")[0].text.endswith("-# 1/3")
    by_mention = await discord.mention("Go on", channel="general")
    for answer in (by_command, by_mention):
        assert LONG in " ".join(answer.text.split())


async def test_an_event_delivered_twice_is_acted_on_once(discord, process, model):
    discord.deliver_twice()
    await discord.mention("Hello", channel="chat")
    await discord.command("chat", {"message": "Hello"}, channel="chat")
    assert len(model.requests) == 2
    await process.assert_whole(await process.debate())
    assert (len(discord.messages("general")), len(discord.messages("chat"))) == (1, 3)


async def test_buttons_and_their_forms_outlive_a_restart(discord, process, new_process, model):
    ballot = await process.ballot(await process.debate())
    await process.stop()
    await new_process().start()
    exported = await discord.press(ballot, "Export")
    assert b"Ban cars?" in next(iter(exported.files.values()))
    answer = await discord.press(ballot, "Ask the judge", form={"question": "Why buses?"})
    assert not answer.private
    assert "Why buses?" in model.prompts[-1]


async def test_a_button_too_long_for_an_id_works_until_a_restart(
    discord, process, new_process, monkeypatch
):
    ballot = await process.ballot(await process.debate())
    monkeypatch.setattr("hearhear.adapters.discord.rendering.BUTTON_ID_CHARACTERS", 10)
    verdict = await discord.command("verdict", channel="general")
    assert (await discord.press(verdict, "Export")).files
    await process.stop()
    await new_process().start()
    assert "out of date" in (await discord.press(verdict, "Export")).text
    assert (await discord.press(ballot, "Export")).files


async def test_an_attached_file_joins_the_typed_context(discord, process):
    file = ("notes.md", "Café owners object.".encode("utf-16"))
    await process.debate(context="Buses are full.", file=file)
    context = (await process.stored()).plan.options.context
    assert context == "Buses are full.\n\nCafé owners object."


@pytest.mark.parametrize(
    ("file", "words"),
    [(("scan.pdf", b"%PDF-1.7 broken"), "scan.pdf"), (("big.txt", b"a" * 10_000_001), "10 MB")],
    ids=["damaged", "too large"],
)
async def test_an_unreadable_file_starts_nothing(discord, process, model, file, words):
    answer = await discord.command(
        "debate", {"topic": "Ban cars?", "file": file}, channel="general"
    )
    assert answer.private
    assert words in answer.text
    assert model.requests == []


async def test_debate_this_takes_a_short_message_as_the_topic(discord, process):
    said = discord.say("Tabs beat spaces", channel="general", member="bob")
    await discord.menu(said, "Debate this", form={"rounds": 1})
    debate = await process.stored()
    assert (debate.topic, debate.plan.options.context) == ("Tabs beat spaces", "")


async def test_debate_this_takes_a_long_message_and_its_file_as_context(discord, process):
    text = f"We should move to Rust\n{LONG[:3000]}."
    said = discord.say(text, channel="general", files={"costs.txt": b"It takes a year."})
    await discord.menu(said, "Debate this", form={"rounds": 1})
    debate = await process.stored()
    assert debate.topic == "We should move to Rust"
    assert debate.plan.options.context == f"{text}\n\nIt takes a year."


async def test_only_members_who_name_the_bot_or_write_to_it_are_answered(discord, process, model):
    discord.say("Nice weather", channel="general")
    discord.say(f"<@{discord.world.bot['id']}> Hello", channel="general", member="robot", bot=True)
    direct = discord.say("Hello there", channel=discord.direct("ann"))
    await discord.until(lambda: discord.answer_to(direct))
    assert len(model.requests) == 1
    assert len(discord.messages("general")) == 2


async def test_a_mention_that_could_not_be_answered_costs_nothing(discord, process, model, caplog):
    caplog.set_level(logging.WARNING)
    discord.deny("general", "send_messages")
    discord.say(f"<@{discord.world.bot['id']}> Hello", channel="general")
    await discord.until(lambda: "Send Messages" in caplog.text)
    assert model.requests == []


async def test_a_private_answer_to_a_mention_goes_away(discord, process, monkeypatch):
    monkeypatch.setattr(mentions, "SHOWN_SECONDS", 0.01)
    lasting = await discord.mention("Hello", channel="general")
    discord.say(f"<@{discord.world.bot['id']}> history", channel="general")
    await discord.until(
        lambda: any(call.method == "DELETE" and call.status for call in discord.traffic.calls)
    )
    assert [m.id for m in discord.messages("general") if m.author == "hearhear"] == [lasting.id]


async def test_only_managers_change_settings_by_mention_too(discord, process):
    refused = await discord.mention("settings rounds:2", channel="general")
    changed = await discord.mention("settings rounds:2", channel="general", member="mod")
    assert "manage" in refused.text
    assert "manage" not in changed.text.partition("\n")[0]
    await discord.command("debate", {"topic": "Ban cars?"}, channel="general")
    assert (await process.stored()).plan.rounds == 2


async def test_the_bot_is_seen_typing_while_a_mention_waits(discord, process, model, monkeypatch):
    monkeypatch.setattr(mentions, "TYPING_AFTER_SECONDS", 0)
    model.going.clear()
    asking = asyncio.create_task(discord.mention("Hello", channel="general"))
    await discord.until(lambda: any(c.path.endswith("/typing") for c in discord.traffic.calls))
    model.going.set()
    assert (await asking).text


@pytest.mark.parametrize("by_mention", [False, True])
async def test_a_mentioned_opponent_is_seated_by_name(discord, process, by_mention):
    bob = f"<@{discord.member('bob')}>"
    if by_mention:
        await discord.mention(f"debate Ban cars? play:pro opponent:{bob}", channel="general")
    else:
        await process.debate(play="pro", opponent=bob)
    opponent = (await process.stored()).plan.options.humans["con"]
    assert (opponent.member, opponent.name) == (discord.member("bob"), "bob")
