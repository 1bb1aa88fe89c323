"""A channel's scheduled debates, and the topics that members suggest for them."""

import asyncio
import json
import re
from itertools import count

import pytest

from hearhear.bot.platform.scope import Invocation, Member, Place, Scope
from hearhear.bot.scheduling.scheduler import Scheduler
from hearhear.bot.scheduling.schedules import Schedules
from testkit.marked_locale import marked, marked_locale
from testkit.waiting import until
from tests.chat.server import Thread

CATS, TEA, RAIN = "Are cats better than dogs?", "Should tea be free?", "Is rain underrated?"


async def set_schedule(server, **arguments):
    """For a time that the real clock does not reach while the test runs."""
    return await server.run("schedule", by="mod", **{"when": "0 12 29 2 *"} | arguments)


async def stored(server):
    database = server.bot.store.database
    [(key,)] = await database.read("SELECT scope FROM schedules")
    return await Schedules(database).get(Scope.from_key(key))


async def its_time_comes(server, late=0):
    """Returns the debate's thread, if one starts."""
    schedule, bot = await stored(server), server.bot
    await Scheduler(bot.services, bot.dispatcher, lambda: schedule.due_at + late).run(
        schedule.scope
    )
    if id := await bot.store.archive.latest(schedule.scope, request=schedule.request):
        thread = Thread(server, server.general, id)
        await until(lambda: thread.headline and thread.is_open)
        return thread
    return None


async def attendance_is_noted(server):
    async with asyncio.timeout(60):
        while (await stored(server)).unattended:
            await asyncio.sleep(0.01)


def proposing(*replies):
    """Has the model propose those lists of topics, and then numbered ones."""
    given, numbers = iter(replies), count()

    def script(seen):
        if "topics" in (seen.schema or {}).get("properties", {}):
            return json.dumps({"topics": next(given, None) or [f"Is {next(numbers)} lucky?"]})
        return None

    return script


def notices(server, text):
    return [each for each in server.chat.messages(server.general) if text in each.text]


async def test_a_manager_sets_shows_pauses_and_clears_it(server):
    press, (_, club) = server.chat.press, server.chat.group("club")
    assert "no schedule" in (await server.run("schedule")).text
    assert "manage" in (await server.run("schedule", when="daily 18:00")).text
    saved = await set_schedule(
        server, when="weekdays 18:00", zone="paris", theme="City life", format="ld", notify=club
    )
    for line in ("weekdays at 18:00 (Europe/Paris)", "City life", "lincoln-douglas", "@club"):
        assert line in saved.text
    assert len(re.findall("Next:|Then:", saved.text)) == 3 and saved.private and not saved.pinged
    assert (await server.run("schedule")).buttons == ["Suggest a topic"]

    first = await stored(server)
    paused = await press(saved, "Pause", member="mod")
    changed = await server.run("schedule", theme="none", by="mod")
    assert "paused" in changed.text and "Next:" not in changed.text and "City" not in changed.text
    await press(paused, "Resume", member="mod")
    assert (await stored(server)).settings.timetable == first.settings.timetable
    assert (await stored(server)).due_at >= first.due_at
    assert "cleared" in (await server.run("schedule", action="clear", by="mod")).text
    assert "no schedule" in (await server.run("suggest", topic=CATS)).text


async def test_a_refused_change_names_its_cause_and_changes_nothing(server):
    await set_schedule(server)
    before = await stored(server)
    for arguments, cause in [
        ({"when": "*/5 * * * *"}, "more than one debate an hour"),
        ({"when": "daily 9:00", "zone": "Europe/Pariss"}, "Did you mean"),
        ({"format": "summit"}, "cannot be scheduled"),
        ({"notify": "@everyone"}, "one role or user group"),
        ({"notify": f"<@{server.chat.member('bob')}>"}, "one role or user group"),
    ]:
        assert cause in (await server.run("schedule", by="mod", **arguments)).text
    assert await stored(server) == before


async def test_the_most_backed_topic_goes_next_and_pings_the_group_once(start):
    server = await start(hearhear_debates_per_channel=1)
    press, (club, mention) = server.chat.press, server.chat.group("club")
    await server.begin(play="pro")
    await set_schedule(server, notify=mention)
    await server.run("suggest", topic=CATS)
    tea = await server.run("suggest", topic=f"{TEA} @everyone {mention}", by="bob")
    assert not tea.private and not tea.pinged
    for _ in range(2):
        listed = await press(tea, "Back this", member="cat")
    assert re.search(r"Should tea.* 👍 2 ✓\n.*Are cats.* 👍 1", listed.text)
    assert listed.buttons == ["Back 2", "Suggest a topic"]

    thread = await its_time_comes(server, late=3599)
    record = await server.bot.store.archive.get(thread.debate)
    options = record.plan.options
    assert options.topic == f"{TEA} @everyone @club"
    assert (record.pace, options.floor, options.voting_window) == (30, 120, 120)
    await until(lambda: len(thread.headline.versions) > 1)
    everything = [*server.chat.messages(server.general), *thread.messages]
    assert [(m.id, m.pinged) for m in everything if m.pinged] == [(thread.id, {club})]
    charged = await server.bot.store.database.read("SELECT member FROM member_spending")
    assert charged == [(server.chat.member("ann"),)]
    assert "no longer on the list" in (await press(tea, "Back this", member="dan")).text
    await press(thread.headline, "Suggest a topic", member="dan", form={"topic": RAIN})
    assert f"Next topic: {CATS}" in (await server.run("schedule")).text
    assert notices(server, RAIN)


async def test_suggestions_are_bounded_and_a_manager_can_strike_one(server):
    press = server.chat.press
    await set_schedule(server)
    for topic in (CATS, TEA, RAIN):
        await server.run("suggest", topic=topic)
    assert "3 suggestions waiting" in (await server.run("suggest", topic="A fourth?")).text
    again = await server.run("suggest", topic="should TEA be free", by="mod")
    assert again.private and "on the list already" in again.text

    listed = await press(again, "All topics", member="mod")
    choosing = await press(listed, "Strike one", member="mod")
    assert TEA not in (await press(choosing, "Strike 1", member="mod")).text
    assert "struck" in (await server.run("suggest", topic=TEA, by="bob")).text
    await server.run("settings", blocked="cats", by="mod")
    assert "block" in (await server.run("suggest", topic="Cats again?", by="bob")).text
    assert f"Next topic: {RAIN}" in (await server.run("schedule")).text
    refused = await server.chat.mention("/topics striking", channel=server.general)
    assert "Only those who manage" in refused.text


async def test_the_model_proposes_a_topic_on_the_theme_that_the_channel_has_not_had(server):
    await server.begin(CATS, play="pro")
    await server.run("settings", blocked="rain", by="mod")
    await set_schedule(server, theme="Small pleasures")
    server.script = proposing([CATS.upper(), RAIN], [TEA])
    thread = await its_time_comes(server)
    assert (await thread.stored()).plan.options.topic == TEA
    first, second = (seen.prompt for seen in server.model.requests if "Small pl" in seen.prompt)
    assert CATS in first and RAIN in second


async def test_a_time_missed_by_an_hour_is_skipped(server):
    await set_schedule(server)
    before = await stored(server)
    assert await its_time_comes(server, late=3600) is None
    assert (await stored(server)).due_at > before.due_at and not server.model.requests


async def test_three_debates_with_no_response_pause_it_and_any_response_keeps_it_going(server):
    server.script = proposing()
    await set_schedule(server, format="quick")
    thread = await its_time_comes(server)
    await server.chat.react(thread.headline, "🔟", member="bob")
    await attendance_is_noted(server)
    for _ in range(3):
        assert await its_time_comes(server)
    assert await its_time_comes(server) is None
    [notice] = notices(server, "The schedule is paused")
    assert (await stored(server)).due_at is None and not notice.pinged
    assert "manage" in (await server.chat.press(notice, "Resume")).text

    await server.chat.press(notice, "Resume", member="mod")
    assert await its_time_comes(server)
    await server.chat.mention("help", channel=server.general)
    await attendance_is_noted(server)


@pytest.mark.slow
async def test_a_vote_cast_while_the_bot_was_down_is_a_response(server):
    server.script = proposing()
    await set_schedule(server, format="quick")
    threads = [await its_time_comes(server) for _ in range(3)]
    server.chat.crowd(threads[0].headline, "👍", ["bob"])
    assert await its_time_comes(server)
    assert await its_time_comes(server) is None


async def test_a_debate_that_the_budget_cannot_pay_for_is_skipped_and_its_topic_kept(start):
    server = await start(hearhear_daily_tokens=2_000)
    await set_schedule(server)
    await server.run("suggest", topic=CATS)
    for _ in range(4):
        assert await its_time_comes(server) is None
    assert len(notices(server, "budget starts again")) == 3 and notices(server, "is paused")
    assert CATS in (await server.run("schedule")).text and not server.model.requests


async def test_forget_and_retention_delete_suggestions_and_backing(server):
    await set_schedule(server)
    await server.run("suggest", topic=CATS)
    tea = await server.run("suggest", topic=TEA, by="bob")
    await server.chat.press(tea, "Back this")
    await server.run("forget", confirm=True)
    store, bob = server.bot.store, server.chat.member("bob")
    assert await store.database.read("SELECT topic, member FROM suggestions") == [(TEA, bob)]
    await store.erasure.expire(1)
    assert await store.database.read("SELECT member FROM backers") == [(bob,)]

    await store.database.write(("UPDATE suggestions SET at = at - 90000",))
    await store.erasure.expire(1)
    assert not await store.database.read("SELECT id FROM suggestions UNION SELECT 1 FROM backers")
    assert (await stored(server)).due_at


async def test_a_custom_emoji_is_a_response_and_no_vote(server):
    server.script = proposing()
    await set_schedule(server, format="quick")
    thread = await its_time_comes(server)
    if server.platform == "slack":
        await server.chat.react(thread.headline, "🦜", member="bob", name="party_parrot")
    else:
        world = server.chat.world
        event = {"user_id": server.chat.member("bob"), "burst": False, "type": 0}
        event["emoji"] = {"id": world.new_id(), "name": "party_parrot"}
        world.tell_reaction("ADD", world.messages[thread.id], event)
    await attendance_is_noted(server)
    assert not await server.bot.store.database.read("SELECT 1 FROM votes")


@pytest.mark.parametrize("start", ["discord"], indirect=True)
async def test_roles_and_several_members_can_be_named_as_starters(server):
    (_, club), bob = server.chat.group("club"), server.chat.member("bob")
    saved = await server.run("settings", starters=f"{club} <@{bob}>", by="mod")
    assert "the 2 mentioned" in saved.text
    assert "may not start" in (await server.run("debate", topic=CATS)).text
    assert "Starting" in (await server.run("debate", topic=CATS, by="bob")).text


@pytest.mark.parametrize("start", ["discord"], indirect=True)
async def test_its_posts_and_its_debates_are_in_the_servers_language(server, tmp_path):
    await set_schedule(server, format="quick")
    place, manager = Place((await stored(server)).scope), Member("1", "Mod", manager=True)
    with marked_locale(tmp_path) as language:
        asked = Invocation(place, manager, language="en-GB", server_language=language)
        saved = await server.bot.run("schedule", asked, {"when": "weekdays 18:00"})
        assert "weekdays at 18:00" in saved.card.text
        server.script = proposing(["?"], ["?"])
        assert await its_time_comes(server) is None
        assert notices(server, marked("was skipped"))[0].text.count(marked("no new topic")) == 1
        assert "in Esperanto" in server.model.requests[0].prompt

        thread = await its_time_comes(server)
        assert marked("Suggest a topic") in thread.headline.buttons
        assert marked("the schedule") in thread.headline.text
