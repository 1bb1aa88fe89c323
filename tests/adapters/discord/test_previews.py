"""A speech that is half written when something happens to it."""

import asyncio

from hearhear.engine.errors import Refused
from testkit.standins.scripted import SPEC, ScriptedModel
from testkit.waiting import until
from tests.chat.server import successor


def stubs(discord, thread):
    return [each for each in discord.messages("general", thread) if "▍" in each.text]


async def test_a_stub_is_withdrawn_when_the_debate_is_stopped(discord, process, model):
    model.going.clear()
    thread = await process.debate()
    await process.stub(thread)
    await discord.command("stop", channel="general")
    await discord.until(lambda: not stubs(discord, thread))
    model.going.set()
    await discord.command("retry", channel="general")
    await process.assert_whole(thread)


async def test_a_stub_is_withdrawn_when_its_whole_speech_is_refused(discord, process, model):
    discord.world.blocked_words.add("balderdash")
    speech = " ".join(f"Point {n} is weak." for n in range(20)) + " It is all balderdash."
    model.queue(speech, speech)
    model.going.clear()
    thread = await process.debate()
    await process.stub(thread)
    model.going.set()
    await process.ballot(thread)
    assert stubs(discord, thread) == []


async def test_a_former_owner_that_wakes_in_mid_preview_restores_the_speech(
    discord, process, model
):
    frozen, thawed, more = asyncio.Event(), asyncio.Event(), asyncio.Event()
    platform = process.bot.services.platforms.get("discord")
    edit = platform.edit

    async def freezing(place, id, message):
        if not message.card:
            frozen.set()
            await thawed.wait()
        await edit(place, id, message)

    async def haltingly(request):
        if request.schema:
            raise Refused("It will not frame the topic.")
        yield "Cars are loud, as anyone who lives here knows. "
        await more.wait()
        yield "They are also large, and they stand idle all day. "
        await asyncio.Event().wait()

    platform.edit, model.stream = freezing, haltingly
    thread = await process.debate()
    stub = await process.stub(thread)
    more.set()
    await frozen.wait()
    id = (await process.stored()).id
    async with successor(process.bot, "discord", id, {SPEC: ScriptedModel()}):
        await process.assert_whole(thread)
        thawed.set()
        await until(lambda: not process.bot.services.activity["debates", "owned"])
    await process.assert_whole(thread)
    (restored,) = (each for each in discord.messages("general", thread) if each.id == stub.id)
    assert "▍" in restored.versions[-2]
