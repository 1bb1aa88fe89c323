"""What Slack does to a bot now and then, through the whole bot."""

import asyncio

import pytest

from hearhear.adapters.slack.incoming.request import place_of
from hearhear.engine.state.casting import persona
from testkit.standins.slack import SlackStandin
from testkit.standins.slack.state import TEAM
from tests.adapters.slack.debates import TOPIC, ballot_under, eventually, headline, held


async def assert_each_speech_stands_once(slack, bot, channel, opening):
    debate = await bot.find(place_of(TEAM, channel))
    await bot.delivered(debate.id)
    posted = slack.messages(channel, opening.id)
    spoken = [speech.text for speech in debate.speeches]
    assert debate.status == "completed"
    assert [text for seen in posted for text in spoken if text in seen.text] == spoken
    assert [m for m in slack.messages(channel) if "Debate:" in m.text] == [opening]


@pytest.fixture
def gate(model):
    """Holds the model back until it is set."""
    opened = asyncio.Event()

    async def wait(request):
        await opened.wait()

    model.script = wait
    return opened


async def test_an_event_delivered_three_times_gets_one_answer(slack, bot, model, general):
    slack.envelopes.copies = 3
    await slack.mention("hello", channel=general)
    await slack.mention("history", channel=general)
    assert len(model.requests) == 1
    assert len([m for m in slack.messages(general) if m.author == "hearhear"]) == 1
    assert len(slack.state.private) == 1


async def test_an_event_first_seen_as_a_retry_is_answered(slack, serving, model, general):
    model.queue("Here I am.")
    asking = asyncio.create_task(slack.mention("anyone there?", channel=general))
    async with serving(slack):
        assert "Here I am." in (await asking).text


async def test_another_bots_mention_is_not_answered(slack, bot, model, place):
    event = {"type": "app_mention", "channel": place.scope.channel, "ts": "1.1", "text": "hello"}
    await slack.envelopes.publish(TEAM, event | {"user": slack.member("r2"), "bot_id": "B2"})
    await slack.mention("history", channel=place.scope.channel)
    assert model.requests == []


@pytest.mark.parametrize("politely", [True, False])
@pytest.mark.parametrize("slack_is_down", [True, False])
async def test_a_dropped_socket_is_replaced(slack, bot, general, politely, slack_is_down):
    slack.fail_next("apps.connections.open", *["500", "hang up", "429"] * slack_is_down)
    await slack.drop_connection(politely)
    assert "no debate" in (await slack.slash("/history", channel=general)).text
    assert slack.envelopes.connections == 2


async def test_a_token_refused_in_mid_run_does_not_end_the_process(slack, bot, general):
    slack.fail_next("apps.connections.open", "invalid_auth")
    await slack.drop_connection()
    assert "no debate" in (await slack.slash("/history", channel=general)).text


@pytest.mark.parametrize("fault", ["429", "500", "500 after", "hang up", "hang up after"])
async def test_each_speech_stands_once_when_every_other_post_fails(slack, bot, general, fault):
    slack.fail_next("chat.postMessage", *[fault, None] * 10)
    opening, _ = await held(slack, general)
    await assert_each_speech_stands_once(slack, bot, general, opening)


async def test_each_speech_stands_once_when_a_fifth_of_all_calls_fail(slack, bot, general):
    slack.fail_randomly(0.2, seed=1)
    opening, _ = await held(slack, general, rounds=3)
    await assert_each_speech_stands_once(slack, bot, general, opening)


async def test_a_debate_gets_through_the_channels_rate_limit(serving):
    async with SlackStandin(speed=10) as slack, serving(slack) as bot:
        general = slack.channel("general")
        opening, _ = await held(slack, general, rounds=2)
        await assert_each_speech_stands_once(slack, bot, general, opening)


async def test_a_debate_outlasts_its_reply_address(slack, bot, gate, general):
    await slack.slash(f"/debate {TOPIC} rounds:1", channel=general)
    slack.state.response_urls.clear()
    gate.set()
    assert await ballot_under(slack, general, (await headline(slack, general)).id)


async def test_a_refused_persona_name_costs_no_speech(slack, bot, gate, general):
    await slack.slash(f"/debate {TOPIC} rounds:1", channel=general)
    debate = await bot.find(place_of(TEAM, general))
    name = persona(debate.plan, debate.log, "pro").name
    slack.refused_names.add(name)
    gate.set()
    opening = await headline(slack, general)
    await ballot_under(slack, general, opening.id)
    await assert_each_speech_stands_once(slack, bot, general, opening)
    own = [m for m in slack.messages(general, opening.id) if m.author == "hearhear"]
    assert [name in seen.text.splitlines()[0] for seen in own[:-1]] == [True, True]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("lock", "locked"), ("delete", "deleted"), ("archive", "archived"), ("kick", "Invite me")],
)
async def test_a_debate_with_nowhere_to_go_stops_and_says_why(
    slack, bot, model, general, fault, reason
):
    opened, never = asyncio.Event(), asyncio.Event()

    async def two_speeches(request):
        await (opened if len(model.requests) <= 2 else never).wait()

    model.script = two_speeches
    await slack.slash(f"/debate {TOPIC}", channel=general)
    opening, channel = await headline(slack, general), slack.state.channels[general]
    if fault == "lock":
        slack.lock_thread(general, opening.id)
    elif fault == "delete":
        slack.delete_message(opening)
    channel.archived, channel.joined = fault == "archive", fault != "kick"
    opened.set()

    async def status():
        return (await bot.find(place_of(TEAM, general))).status

    await eventually(status, "stopped")
    assert [m for m in slack.messages(general) if m is not opening] == []
    assert reason in (await slack.slash("/verdict", channel=general)).text


async def test_retry_finishes_a_debate_once_its_thread_is_unlocked(slack, bot, gate, general):
    await slack.slash(f"/debate {TOPIC} rounds:1", channel=general)
    opening = await headline(slack, general)
    slack.lock_thread(general, opening.id)
    gate.set()
    await slack.until(lambda: len(opening.versions) > 1)
    await bot.delivered((await bot.find(place_of(TEAM, general))).id)
    slack.state.channels[general].locked.clear()
    await slack.slash("/hearhear retry", channel=general)
    await ballot_under(slack, general, opening.id)
    await assert_each_speech_stands_once(slack, bot, general, opening)


@pytest.mark.parametrize("scope", ["chat:write", "channels:read"])
async def test_a_missing_scope_that_a_debate_needs_is_named(slack, serving, model, general, scope):
    slack.scopes.remove(scope)
    async with serving(slack):
        assert scope in (await slack.slash(f"/debate {TOPIC}", channel=general)).text
    assert model.requests == []


async def test_a_debate_does_without_the_scopes_for_its_trimmings(slack, serving, general):
    for scope in ("users:read", "reactions:write", "reactions:read", "chat:write.customize"):
        slack.scopes.remove(scope)
    async with serving(slack) as bot:
        opening, _ = await held(slack, general)
        await assert_each_speech_stands_once(slack, bot, general, opening)


def votes_after(bot, channel):
    async def stored():
        counted = (await bot.find(place_of(TEAM, channel))).votes.after
        return {side: number for side, number in counted.items() if number}

    return stored


async def test_tones_aliases_doubles_and_bots_count_rightly_as_they_happen(slack, bot, general):
    _, ballot = await held(slack, general)
    slack.envelopes.copies = 2
    await slack.react(ballot, "👎", member="robot", bot=True)
    await slack.react(ballot, "👍🏽", member="ann")
    await slack.react(ballot, "👍", member="ann")
    await slack.react(ballot, "👍", member="ann", remove=True)
    await slack.react(ballot, "👍", member="bob", name="thumbsup")
    await slack.react(ballot, "🎉", member="cat")
    await slack.react(ballot, "👎", member="dan")
    await eventually(votes_after(bot, general), {"pro": 2, "con": 1})


async def test_votes_changed_while_the_socket_was_down_are_recounted(slack, bot, general):
    _, ballot = await held(slack, general)
    await slack.react(ballot, "👍", member="ann")
    await eventually(votes_after(bot, general), {"pro": 1})
    await slack.drop_connection()
    await slack.react(ballot, "👍", member="ann", remove=True)
    await slack.react(ballot, "👎", member="bob")
    await eventually(votes_after(bot, general), {"con": 1})


async def test_a_late_event_for_a_reaction_since_removed_is_no_vote(slack, bot, general):
    _, ballot = await held(slack, general)
    item = {"type": "message", "channel": general, "ts": ballot.id}
    event = {"type": "reaction_added", "user": slack.member("ann"), "reaction": "+1", "item": item}
    reads = slack.calls["reactions.get"]
    await slack.envelopes.send("events_api", slack.envelopes.event(TEAM, event), attempt=2)
    await slack.until(lambda: slack.calls["reactions.get"] > reads)
    await slack.react(ballot, "👎", member="bob")
    await eventually(votes_after(bot, general), {"con": 1})
