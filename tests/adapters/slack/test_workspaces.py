"""Slack as different workspaces have it: outside the Marketplace, and on Enterprise Grid."""

import pytest

from hearhear.adapters.slack.api import open_api
from hearhear.adapters.slack.incoming.request import place_of
from hearhear.adapters.slack.platform import SlackPlatform
from hearhear.bot.platform.chat_platform import TryAgain
from hearhear.render.messages import OutgoingMessage
from testkit.standins.slack import SlackStandin
from testkit.standins.slack.state import TEAM
from tests.adapters.slack.debates import TOPIC, ballot_under, headline, held, settings_for


async def test_the_ballot_follows_the_chart_and_the_thread_is_never_read(slack, bot, general):
    slack.share_delay = 0.03
    opening, ballot = await held(slack, general, format="judged")
    thread = slack.messages(general, opening.id)
    assert [bool(each.files) for each in thread[-3:]] == [True, False, False]
    assert thread[-1] is ballot and not slack.calls["conversations.replies"]


async def test_a_post_that_was_throttled_is_not_searched_for(slack, bot, general):
    slack.fail_next("chat.postMessage", None, *["429"] * 7)
    await held(slack, general)
    assert not slack.calls["conversations.replies"]


async def test_a_search_waits_for_each_page_of_a_busy_thread():
    async with SlackStandin(distributed=True, speed=600) as slack:
        channel = slack.channel("floor", joined=True)
        thread = slack.say("Topic", channel=channel).id
        for number in range(40):
            slack.say(f"Hear, hear {number}", channel=channel, thread=thread)
        async with open_api(settings_for(slack)) as api:
            platform, place = SlackPlatform(api), place_of(TEAM, channel, thread)
            id = await platform.post(place, speech := OutgoingMessage("Late.", mark="m"))
            assert await platform.find(place, speech, None) == [id]


async def test_any_mention_in_peoples_thread_reads_it(slack, bot, general, model):
    thread = slack.say("Our queue drops jobs.", channel=general, member="bob").id
    slack.say("Redis is down weekly.", channel=general, member="cat", thread=thread)
    await slack.mention("what do you think?", channel=general, thread=thread)
    assert "cat: Redis is down weekly." in model.prompts[-1]
    await slack.mention("debate Move to Postgres rounds:1", channel=general, thread=thread)
    await ballot_under(slack, general, thread)
    assert "bob: Our queue drops jobs." in model.prompts[-1]


async def test_a_thread_that_is_read_in_part_is_said_to_be(serving):
    async with SlackStandin(distributed=True, speed=1) as slack, serving(slack):
        channel = slack.channel("general")
        thread = slack.say(TOPIC, channel=channel).id
        for number in range(30):
            slack.say(f"Point {number}", channel=channel, thread=thread)
        answer = await slack.mention("debate this", channel=channel, thread=thread)
        assert "only the first 16 messages of this thread" in answer.text


async def test_a_forms_mentions_become_names(slack, bot, general):
    form = await slack.slash("/debate", channel=general)
    await slack.submit(form, {"topic": f"Is <@{slack.member('bob')}> right in <#{general}|>?"})
    assert "Is @bob right in #general?" in (await headline(slack, general)).text


async def test_a_command_may_be_styled(slack, bot, general):
    assert "oxford" in (await slack.slash("/hearhear *formats*", channel=general)).text


@pytest.mark.parametrize(("organisation", "manages"), [("E1", True), ("E2", False)])
async def test_an_admin_of_our_own_organisation_is_a_manager(
    slack, platform, place, organisation, manages
):
    slack.enterprise, id = "E1", slack.member("ola")
    grid = {"enterprise_id": organisation, "is_admin": True}
    slack.state.users[id] |= {"team_id": "T0OTHER", "enterprise_user": grid}
    assert (await platform.directory.member(place.scope, id)).manager == manages


async def test_a_file_whose_address_redirects_is_read(slack, bot, general, model):
    slack.enterprise = "E1"
    await slack.mention("What is this?", channel=general, files={"a.txt": b"Ferries are slow."})
    assert "Ferries are slow." in model.prompts[-1]


@pytest.mark.parametrize("code", ["org_login_required", "team_added_to_org"])
async def test_a_move_into_an_organisation_is_temporary(slack, platform, place, code):
    slack.fail_next("chat.postMessage", code)
    with pytest.raises(TryAgain):
        await platform.post(place, OutgoingMessage("Hello"))
