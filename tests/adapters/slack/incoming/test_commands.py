"""A member at the keyboard, through real Bolt and the whole bot."""

import asyncio

import pytest

from hearhear.adapters.slack.incoming import router
from hearhear.adapters.slack.incoming.request import place_of
from testkit.standins.slack import SlackStandin
from testkit.standins.slack.state import TEAM
from tests.adapters.slack.debates import TOPIC, ballot_under, headline, held


async def test_a_typed_debate_joins_the_channel_and_posts_whole_speeches(slack, bot, general):
    answer = await slack.slash("/debate Rounds: 2 “Is a < b & c?” --words 60", channel=general)
    opening = await headline(slack, general)
    await ballot_under(slack, general, opening.id)
    assert answer.private
    assert "Is a < b & c?" in opening.text
    assert slack.messages(general) == [opening]
    debate = await bot.find(place_of(TEAM, general))
    posted = slack.messages(general, opening.id)
    for speech in debate.speeches:
        (seen,) = [m for m in posted if speech.text in m.text]
        assert (seen.author, len(seen.versions)) == (speech.speaker, 1)
        assert seen.avatar
    assert len(debate.speeches) == 6


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/debate Cats roudns:3", "Did you mean `rounds`?"),
        ("/debate Cats rounds: three", "whole number"),
        ("/hearhear dance", "no command “dance”"),
        ("/hearhear hearhear", "no command"),
    ],
)
async def test_a_mistake_is_answered_privately_and_costs_nothing(
    slack, bot, model, general, line, cause
):
    answer = await slack.slash(line, channel=general)
    assert answer.private
    assert cause in answer.text
    assert (slack.messages(general), model.requests) == ([], [])


@pytest.mark.parametrize(
    ("kind", "flag", "advice"),
    [
        ("private", None, "/invite @hearhear"),
        ("foreign", None, "a DM with me"),
        ("public", "archived", "archived"),
        ("public", "read_only", "may not post"),
    ],
)
async def test_where_the_bot_cannot_post_it_says_so_before_any_model_is_called(
    slack, bot, model, kind, flag, advice
):
    channel = slack.channel("closed", kind=kind)
    if flag:
        setattr(slack.state.channels[channel], flag, True)
    answer = await slack.slash(f"/debate {TOPIC}", channel=channel)
    assert answer.private
    assert advice in answer.text
    assert model.requests == []
    assert "no debate" in (await slack.slash("/history", channel=channel)).text


async def test_a_debate_runs_in_a_private_channel_once_invited_and_in_a_dm(slack, bot):
    for channel in (slack.channel("den", kind="private", joined=True), slack.direct("ann")):
        opening, ballot = await held(slack, channel)
        assert ballot.thread == opening.id


async def test_a_public_answer_reaches_a_channel_that_the_bot_is_not_in(slack, bot):
    channel = slack.channel("den", kind="private")
    answer = await slack.slash("/chat hello <!channel>", channel=channel)
    assert (answer.private, answer.pinged) == (False, set())
    assert "ann: hello @channel" in answer.text


async def test_renamed_commands_work_and_all_are_under_the_umbrella(serving):
    async with SlackStandin(commands="history=debates, /debate = /argue") as slack, serving(slack):
        general = slack.channel("general")
        with pytest.raises(AssertionError, match="manifest"):
            await slack.slash("/history", channel=general)
        for line in ("/debates", "/hearhear history", "/hearhear debates"):
            answer = await slack.slash(line, channel=general)
            assert "no debate here yet" in answer.text
            assert "`/argue" in answer.text
        assert "`/debates`" in (await slack.slash("/hearhear", channel=general)).text


async def test_a_command_is_acknowledged_while_the_model_is_still_thinking(
    slack, bot, model, general, monkeypatch
):
    monkeypatch.setattr(router, "_PROGRESS_NOTE_SECONDS", 0)
    thought = asyncio.Event()

    async def slowly(request):
        await thought.wait()

    model.script = slowly
    asking = asyncio.create_task(slack.slash("/chat hello", channel=general))
    await slack.until(lambda: slack.state.private and slack.envelopes.unacknowledged == 0)
    assert slack.state.private[0].text == "Working on it…"
    thought.set()
    assert not (await asking).private


async def test_a_long_answer_arrives_whole_and_in_order(slack, bot, model, place):
    paragraphs = [f"Paragraph {n} says a < b. " * 40 for n in range(8)]
    model.queue("\n\n".join(paragraphs))
    answer = await slack.slash("/chat go on", channel=place.scope.channel)
    assert answer.text.split("\n\n")[1:] == [paragraph.strip() for paragraph in paragraphs]
    assert len(slack.messages(place.scope.channel)) > 2


async def test_an_answer_that_was_stored_before_a_hang_up_stands_once(slack, bot, place):
    slack.fail_next("chat.postMessage", "hang up after")
    await slack.slash("/chat hello", channel=place.scope.channel)
    await slack.until(lambda: slack.calls["conversations.history"])
    await slack.slash("/history", channel=place.scope.channel)
    assert len(slack.messages(place.scope.channel)) == 1


async def test_a_private_answer_outlives_its_reply_address(slack, bot, place):
    slack.fail_next("response_url", *["500"] * 5)
    answer = await slack.slash("/history", channel=place.scope.channel)
    assert answer.private
    assert "no debate" in answer.text


async def test_in_a_thread_a_mention_is_a_command_and_is_answered_there(slack, bot, general):
    opening, _ = await held(slack, general)
    asked = await slack.mention("ask why?", channel=general, thread=opening.id)
    listed = await slack.mention("history", channel=general, thread=opening.id)
    assert (asked.thread, asked.private) == (opening.id, False)
    assert (listed.thread, listed.private) == (opening.id, True)


async def test_a_dm_needs_no_mention(slack, bot, model):
    model.queue("Hello, Ann.")
    assert "Hello, Ann." in (await slack.mention("hi", channel=slack.direct("ann"))).text


async def test_an_export_comes_by_dm_and_buttons_outlive_a_restart(slack, serving, general):
    async with serving(slack):
        _, ballot = await held(slack, general)
    async with serving(slack):
        answer = await slack.press(ballot, "Export", member="bob")
    (sent,) = slack.messages(slack.direct("bob"))
    assert answer.private
    assert TOPIC.encode() in next(iter(sent.files.values()))
    assert len(set(ballot.versions)) == 1


async def test_paging_replaces_the_page(slack, bot, general):
    await held(slack, general, "First topic")
    await slack.command("debate", {"topic": "Second topic", "rounds": 1}, channel=general)
    first = await slack.slash("/history size:1", channel=general)
    second = await slack.press(first, "Older")
    assert second.id == first.id
    assert "First topic" in second.text
    assert "Second topic" not in second.text


async def test_admins_creators_and_named_members_manage_a_channel(slack, serving, general):
    slack.member("boss", admin=True)
    slack.state.users[slack.member("guest", admin=True)]["team_id"] = "T0ELSEWHERE"
    allowed = {}
    async with serving(slack, hearhear_slack_managers=f"U1, {slack.member('deputy')}"):
        for rounds, name in enumerate(("mod", "boss", "deputy", "ann", "guest"), 4):
            await slack.slash(f"/hearhear settings rounds {rounds}", channel=general, member=name)
            shown = await slack.slash("/hearhear settings", channel=general)
            allowed[name] = any(
                line.lower().count("rounds") and str(rounds) in line
                for line in shown.text.splitlines()
            )
    assert allowed == {"mod": True, "boss": True, "deputy": True, "ann": False, "guest": False}


async def test_a_mention_is_a_name_in_a_topic_and_a_member_as_an_opponent(slack, bot, general):
    bob = slack.member("bob")
    await slack.slash(f"/debate Is <@{bob}> right? play:con opponent:<@{bob}>", channel=general)
    opening = await headline(slack, general)
    (call,) = await slack.until(
        lambda: [m for m in slack.messages(general, opening.id) if "Accept" in m.buttons]
    )
    assert ("Is @bob right?" in opening.text, opening.pinged) == (True, set())
    assert call.pinged == {bob}
