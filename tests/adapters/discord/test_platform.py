"""What the contract suite leaves to Discord alone."""

import asyncio
import logging
from dataclasses import replace

import pytest

from hearhear.adapters.discord import posting
from hearhear.bot.platform.chat_platform import PlaceGone, Rejected, TryAgain
from hearhear.bot.platform.scope import Place, Scope
from hearhear.engine.values import Persona
from hearhear.render.messages import File, OutgoingMessage
from hearhear.settings import Settings
from hearhear.wiring import open_bot

SPEECH = OutgoingMessage("Hear me.", Persona(name="Ada"), mark="1")


@pytest.fixture
async def bot(discord):
    async with open_bot(Settings(hearhear_discord_edit_seconds=0.05)) as bot:
        yield bot


@pytest.fixture
async def platform(bot):
    async with posting(bot) as platform:
        yield platform


@pytest.fixture
def place(discord):
    return Place(Scope("discord", discord.server(), discord.channel("general")))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Discord Dan", "Dis-cord Dan"),
        ("Bonnie & CLYDE", "Bonnie & CLY-DE"),
        ("A" * 81, "A" * 79 + "…"),
        ("Everyone's friend", "Every-one s friend"),
        ("Theresa", "The-resa"),
        ("```", "'''"),
    ],
)
async def test_a_name_that_discord_refuses_is_made_safe(discord, platform, place, name, shown):
    message = OutgoingMessage("Hear me.", Persona(name=name), mark="1")
    id = await platform.post(place, message)
    assert [each.author for each in discord.messages("general")] == [shown]
    assert await platform.find(place, message, None) == [id]


async def test_the_fullest_message_fits_with_all_that_is_added_to_it(discord, platform, place):
    discord.deny("general", "manage_webhooks")
    text = "x" * platform.limits.characters
    persona = Persona(name="*" * 200, avatar="👨‍👩‍👧‍👦" * 9)
    await platform.post(place, OutgoingMessage(text, persona, ping=discord.member("ann"), mark="1"))
    assert discord.messages("general")[-1].text.endswith(text)


async def test_a_5xx_after_storing_is_not_repeated_by_the_library(discord, platform, place):
    discord.fail_next("500 after", "Hear me.")
    with pytest.raises(TryAgain):
        await platform.post(place, SPEECH)
    assert len(discord.messages("general")) == 1


async def test_debates_on_one_webhook_share_the_pace_of_edits(discord, platform, place):
    ids = [await platform.post(place, SPEECH) for _ in range(4)]
    started = asyncio.get_running_loop().time()
    await asyncio.gather(*(platform.edit(place, id, SPEECH) for id in ids))
    edits = [call.at for call in discord.traffic.calls if call.method == "PATCH"]
    assert len(edits) == 4
    assert all(at - started >= 0.049 * turn for turn, at in enumerate(edits))


async def test_workers_that_race_for_a_webhook_end_up_with_the_same_one(
    discord, bot, platform, place
):
    async with posting(bot) as other:
        ids = await asyncio.gather(*(each.post(place, SPEECH) for each in (platform, other) * 2))
    assert len({discord.world.messages[id].webhook for id in ids}) == 1


async def test_another_apps_webhook_is_never_used(discord, platform, place):
    discord.add_webhooks("general", 14)
    id = await platform.post(place, SPEECH)
    assert discord.world.webhooks[discord.world.messages[id].webhook].ours


async def test_a_blocked_title_gives_way_to_a_plain_one(discord, platform, place):
    id = await platform.post(place, OutgoingMessage("A topic"))
    discord.world.blocked_words.add("balderdash")
    assert await platform.open_thread(place, id, "Is it balderdash?") == Place(place.scope, id)
    assert discord.world.channels[id].name == "Debate"


async def test_without_attach_files_the_words_still_go_and_the_reason_once(
    discord, platform, place
):
    discord.deny("general", "attach_files")
    for _ in range(2):
        await platform.post(
            place, OutgoingMessage("The chart", files=(File("a.png", b"a", "image/png"),))
        )
    advice, *posts = [each.text for each in discord.messages("general")]
    assert '"Attach Files"' in advice
    assert posts == ["The chart"] * 2


async def test_a_lost_permission_is_named(discord, platform, place):
    discord.deny("general", "send_messages")
    with pytest.raises(PlaceGone, match="Send Messages"):
        await platform.post(place, OutgoingMessage("Hello"))


async def test_an_empty_message_is_not_disguised_by_its_mark(platform, place):
    with pytest.raises(Rejected):
        await platform.post(place, OutgoingMessage(" \n", mark="1"))


async def test_a_closed_platform_asks_to_try_again(bot, place):
    async with posting(bot) as platform:
        await platform.post(place, SPEECH)
    with pytest.raises(TryAgain):
        await platform.post(place, SPEECH)


async def test_no_token_reaches_the_log_even_at_debug(discord, new_process, caplog):
    caplog.set_level(logging.DEBUG)
    process = await new_process().start()
    discord.fail_next("429", path="/@original")
    discord.fail_next("hang up", path="/webhooks/", method="POST")
    await process.ballot(await process.debate())
    tokens = [each.token for each in discord.world.webhooks.values()]
    assert "rate limited. PATCH" in caplog.text
    for token in (*tokens, *discord.interactions.by_token, discord.world.token):
        assert token not in caplog.text


async def test_a_call_cancelled_during_a_global_limit_holds_up_no_other(discord, platform, place):
    discord.traffic.pace = 0.2
    discord.fail_next("global 429")
    limited = asyncio.create_task(platform.post(place, OutgoingMessage("First")))
    refusal = await discord.until(lambda: [c for c in discord.traffic.calls if c.status == 429])
    await asyncio.sleep(0.02)
    limited.cancel()
    await asyncio.gather(limited, return_exceptions=True)
    await asyncio.wait_for(platform.post(place, OutgoingMessage("Second")), 30)
    assert discord.traffic.calls[-1].at - refusal[0].at >= 0.19


async def test_calls_held_up_by_a_global_limit_go_out_no_faster_than_it(discord, platform, place):
    rooms = [replace(place.scope, channel=discord.channel(f"room-{n}")) for n in range(26)]
    discord.traffic.pace = 1
    discord.fail_next("global 429")
    with pytest.raises(TryAgain):
        await platform.show_working(place)
    refusal = discord.traffic.calls[-1]
    await asyncio.gather(*(platform.show_working(Place(room)) for room in rooms))
    assert discord.traffic.calls[-1].at - refusal.at >= 1 + 25 / 50


@pytest.mark.parametrize("text", ["**Pro**\n```py\nx = 1\n```", "```py\nx = 1\n```"])
async def test_the_mark_stays_out_of_code(discord, platform, place, text):
    id = await platform.post(place, OutgoingMessage(text, mark="1"))
    assert "```py\nx = 1\n```" in discord.world.messages[id].content
    assert await platform.find(place, OutgoingMessage("", mark="1"), None) == [id]


async def test_a_lost_post_is_found_however_much_was_said_before_it(discord, platform, place):
    before = await platform.post(place, OutgoingMessage("Earlier", mark="0"))
    for number in range(1_100):
        discord.say(f"Chatter {number}", channel="general")
    id = await platform.post(place, SPEECH)
    assert await platform.find(place, SPEECH, before) == [id]
