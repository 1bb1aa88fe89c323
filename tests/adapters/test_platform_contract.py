"""What delivery relies on, held against every platform through its real library."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace

import pytest

from hearhear.adapters import discord, slack
from hearhear.bot.platform.chat_platform import ChatPlatform, MessageGone, PlaceGone, TryAgain
from hearhear.bot.platform.scope import Place, Scope
from hearhear.engine.values import Persona
from hearhear.render.messages import Button, File, OutgoingMessage
from hearhear.settings import Settings
from hearhear.wiring import open_bot
from testkit.standins.chat import ChatStandin
from testkit.standins.discord import DiscordStandin
from testkit.standins.slack import SlackStandin
from testkit.standins.slack.state import TEAM

ADA = Persona(name="Ada", avatar="🦉")
SPEECH = OutgoingMessage("Cars cost cities more than they bring.", ADA, mark="debate:speech:1")
PINGS = "@everyone @here <!channel> <!here> <@{member}> <@&123>"


@dataclass
class Stage:
    chat: ChatStandin
    platform: ChatPlatform
    channel: Place
    thread: Place
    restart: object

    @property
    def standing(self):
        return self.chat.messages(self.thread.scope.channel, self.thread.thread)

    def seen(self, id):
        return next(message for message in self.standing if message.id == id)

    async def post(self, message=SPEECH):
        return await self.platform.post(self.thread, message)


@pytest.fixture(params=["discord", "slack"])
async def stage(request, monkeypatch):
    on_discord = request.param == "discord"
    async with AsyncExitStack() as stack:
        chat = await stack.enter_async_context((DiscordStandin if on_discord else SlackStandin)())
        for name, value in chat.env.items():
            monkeypatch.setenv(name, value)
        bot = await stack.enter_async_context(open_bot(Settings()))

        def restart():
            return stack.enter_async_context((discord if on_discord else slack).posting(bot))

        platform = await restart()
        workspace = chat.server() if on_discord else TEAM
        general = chat.channel("general") if on_discord else chat.channel("general", joined=True)
        channel = Place(Scope(chat.platform, workspace, general))
        topic = await platform.post(channel, OutgoingMessage("Ban cars?", mark="debate:topic"))
        thread = await platform.open_thread(channel, topic, "Ban cars?")
        yield Stage(chat, platform, channel, thread, restart)


async def test_a_thread_hangs_from_its_message_however_often_it_is_opened(stage):
    (topic,) = stage.chat.messages(stage.channel.scope.channel)
    assert stage.thread == Place(stage.channel.scope, topic.id)
    assert await stage.platform.open_thread(stage.channel, topic.id, "Again") == stage.thread


async def test_a_thread_holds_no_further_thread(stage):
    assert await stage.platform.open_thread(stage.thread, await stage.post(), "In") == stage.thread


async def test_a_persona_posts_in_the_thread_with_its_name_and_face(stage):
    seen = stage.seen(await stage.post())
    assert (seen.author, seen.text) == ("Ada", SPEECH.text)
    assert seen.avatar
    assert len(stage.chat.messages(stage.channel.scope.channel)) == 1


@pytest.mark.parametrize("persona", [None, ADA])
async def test_buttons_and_files_arrive(stage, persona):
    buttons = (Button("Ask the judge", "ask", {"id": "abc"}), Button("Export", "export"))
    file = File("chart.png", b"\x89PNG", "image/png")
    id = await stage.post(OutgoingMessage("The ballot", persona, buttons, (file,), mark="m"))
    assert stage.seen(id).buttons == ["Ask the judge", "Export"]
    assert [each.files for each in stage.standing if each.files] == [{"chart.png": b"\x89PNG"}]


@pytest.mark.parametrize("unit", ["word ", "<&> ", "😀", "字"])
async def test_a_message_at_the_stated_limit_arrives_whole(stage, unit):
    text = (unit * (stage.platform.limits.characters // stage.platform.measure(unit))).strip()
    assert stage.seen(await stage.post(replace(SPEECH, text=text))).text == text


@pytest.mark.parametrize("persona", [None, ADA])
async def test_neither_a_post_nor_an_edit_pings(stage, persona):
    message = OutgoingMessage(PINGS.format(member=stage.chat.member("ann")), persona, mark="m")
    id = await stage.post(message)
    await stage.platform.edit(stage.thread, id, replace(message, text=f"Again {message.text}"))
    assert "Again" in stage.seen(id).text
    assert stage.seen(id).pinged == set()


async def test_a_message_calls_only_the_member_that_it_is_meant_to(stage):
    text = PINGS.format(member=stage.chat.member("ann"))
    id = await stage.post(OutgoingMessage(text, ping=stage.chat.member("bob"), mark="m"))
    assert stage.seen(id).pinged == {stage.chat.member("bob")}


async def test_a_message_calls_only_the_group_that_it_is_meant_to(stage):
    (club, _), (_, others) = stage.chat.group("club"), stage.chat.group("others")
    text = f"{others} {PINGS.format(member=stage.chat.member('ann'))}"
    id = await stage.post(OutgoingMessage(text, ping_group=club, mark="m"))
    assert stage.seen(id).pinged == {club}


async def test_an_edit_keeps_the_persona_wherever_speeches_are_streamed(stage):
    id = await stage.post()
    await stage.platform.edit(stage.thread, id, replace(SPEECH, text="Longer."))
    streams = stage.platform.limits.edit_seconds is not None
    assert (stage.seen(id).author == "Ada") == streams


@pytest.mark.parametrize("persona", [None, ADA])
async def test_another_process_can_find_edit_and_delete_a_message(stage, persona):
    message = replace(SPEECH, persona=persona)
    id = await stage.post(message)
    other = await stage.restart()
    await other.edit(stage.thread, id, replace(message, text="Rewritten."))
    assert stage.seen(id).text.endswith("Rewritten.")
    assert list(await other.find(stage.thread, message, None)) == [id]
    await other.delete(stage.thread, id)
    assert stage.standing == []


async def test_a_deleted_message_cannot_be_edited_or_read_but_can_be_deleted(stage):
    id = await stage.post()
    stage.chat.delete_message(stage.seen(id))
    with pytest.raises(MessageGone):
        await stage.platform.edit(stage.thread, id, SPEECH)
    with pytest.raises(MessageGone):
        await stage.platform.reactions(stage.thread, id)
    await stage.platform.delete(stage.thread, id)


async def test_a_locked_thread_is_gone(stage):
    stage.chat.lock_thread(stage.thread.scope.channel, stage.thread.thread)
    for persona in (None, ADA):
        with pytest.raises(PlaceGone):
            await stage.post(replace(SPEECH, persona=persona))


@pytest.mark.parametrize("persona", [None, ADA])
async def test_a_post_whose_answer_was_lost_stands_once_and_is_found(stage, persona):
    message = replace(SPEECH, persona=persona)
    before = await stage.post(replace(message, text="Earlier.", mark="debate:speech:0"))
    stage.chat.hang_up_after_storing("Cars cost")
    with pytest.raises(TryAgain):
        await stage.post(message)
    (lost,) = stage.standing[1:]
    assert list(await stage.platform.find(stage.thread, message, before)) == [lost.id]


async def test_find_goes_by_the_mark_and_not_by_the_words(stage):
    too_early = await stage.post()
    await stage.post(replace(SPEECH, mark="another debate:speech:1"))
    stage.chat.say(SPEECH.text, channel=stage.thread.scope.channel, thread=stage.thread.thread)
    copies = [await stage.post(replace(SPEECH, text="Cars co")), await stage.post()]
    assert list(await stage.platform.find(stage.thread, SPEECH, too_early)) == copies
    assert (
        list(
            await stage.platform.find(
                stage.thread, OutgoingMessage("", mark=SPEECH.mark), too_early
            )
        )
        == copies
    )


async def test_find_reads_past_one_page_of_a_busy_thread(stage):
    before = await stage.post(replace(SPEECH, mark="earlier"))
    for number in range(230):
        stage.chat.say(f"{number}", channel=stage.thread.scope.channel, thread=stage.thread.thread)
    id = await stage.post()
    assert list(await stage.platform.find(stage.thread, SPEECH, before)) == [id]


async def test_under_faults_only_try_again_is_raised_and_nothing_doubles(stage):
    stage.chat.fail_randomly(0.3, seed=4)
    last, faults = None, 0
    for number in range(12):
        message, found = replace(SPEECH, text=f"Speech {number}", mark=f"{number}"), []
        while not found:
            try:
                found = await stage.platform.find(stage.thread, message, last)
                found = found or [await stage.post(message)]
            except TryAgain:
                faults += 1
                await asyncio.sleep(0.01)
        (last,) = found
    assert faults
    assert [each.text for each in stage.standing] == [f"Speech {number}" for number in range(12)]


async def test_reactions_are_those_of_members_with_tones_told_apart(stage):
    chat, id = stage.chat, await stage.post()
    for emoji in ("👍", "👍", "1️⃣"):
        await stage.platform.react(stage.thread, id, emoji)
    assert len(stage.seen(id).reactions) == 2
    for member, emoji in [("ann", "👍"), ("ann", "👍🏽"), ("bob", "1️⃣"), ("cy", "👎")]:
        await chat.react(stage.seen(id), emoji, member=member)
    await chat.react(stage.seen(id), "👎", member="robot", bot=True)
    await chat.react(stage.seen(id), "👎", member="cy", remove=True)
    reactions = await stage.platform.reactions(stage.thread, id)
    ann, bob = chat.member("ann"), chat.member("bob")
    assert len(set(reactions)) == 3
    assert {(each.member, each.emoji) for each in reactions} == {(ann, "👍"), (bob, "1\u20e3")}


async def test_links_tell_places_and_messages_apart(stage):
    id, link = await stage.post(), stage.platform.link
    links = {link(stage.channel), link(stage.thread), link(stage.thread, id)}
    assert len(links) == 3
    assert all(each.startswith("https://") for each in links)
