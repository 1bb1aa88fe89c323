"""What is particular to Slack. The contract that every platform keeps is tested beside this."""

import asyncio

import pytest

from hearhear.adapters.slack.api import open_api
from hearhear.adapters.slack.incoming.request import place_of
from hearhear.adapters.slack.platform import SlackPlatform
from hearhear.bot.platform.chat_platform import PlaceGone, Reaction, Rejected, TryAgain
from hearhear.engine.values import Persona
from hearhear.render.messages import File, OutgoingMessage
from testkit.standins.slack import SlackStandin
from testkit.standins.slack.state import TEAM
from tests.adapters.slack.debates import settings_for

ADA = Persona(name="Ada", avatar="🦉")
SPEECH = OutgoingMessage("Cars must go.", ADA, mark="d:speech:1")
CHART = OutgoingMessage(
    "The score", ADA, files=(File("score.png", b"PNG", "image/png"),), mark="d:chart"
)


@pytest.fixture
async def thread(platform, place):
    return await platform.open_thread(
        place, await platform.post(place, OutgoingMessage("Topic")), "Topic"
    )


def standing(slack, place):
    return slack.messages(place.scope.channel, place.thread)


async def test_a_speech_has_its_personas_name_and_face_and_no_unfurl(slack, platform, thread):
    await platform.post(thread, SPEECH)
    (seen,) = standing(slack, thread)
    assert (seen.author, seen.text) == ("Ada", "Cars must go.")
    assert seen.avatar.endswith("/1f989.png")
    assert seen.payload["unfurl_links"] is seen.payload["unfurl_media"] is False


@pytest.mark.parametrize("fault", ["hang up after", "500 after"])
async def test_a_post_that_may_have_arrived_is_not_sent_again(slack, platform, thread, fault):
    slack.fail_next("chat.postMessage", fault)
    with pytest.raises(TryAgain):
        await platform.post(thread, SPEECH)
    (seen,) = standing(slack, thread)
    assert await platform.find(thread, SPEECH, None) == [seen.id]


async def test_a_post_is_found_on_a_later_page_and_without_metadata(slack, platform, thread):
    slack.page_size, slack.keeps_metadata = 2, False
    for _ in range(5):
        slack.say("Cars must go.", channel=thread.scope.channel, thread=thread.thread)
    await platform.post(thread, OutgoingMessage(SPEECH.text, ADA, mark="d:speech:10"))
    id = await platform.post(thread, SPEECH)
    assert await platform.find(thread, SPEECH, None) == [id]
    assert await platform.find(thread, SPEECH, id) == []


async def test_a_burst_over_the_rate_limit_is_posted_once_and_in_order():
    async with SlackStandin(speed=10) as slack, open_api(settings_for(slack)) as api:
        place = place_of(TEAM, slack.channel("floor", joined=True))
        slack.fail_next("chat.postMessage", None, "429", "429")
        for number in range(8):
            await SlackPlatform(api).post(place, OutgoingMessage(f"Speech {number}"))
        assert [m.text for m in standing(slack, place)] == [f"Speech {n}" for n in range(8)]


async def test_a_long_retry_after_is_handed_to_the_caller():
    async with SlackStandin(speed=0.01) as slack, open_api(settings_for(slack)) as api:
        place = place_of(TEAM, slack.channel("floor", joined=True))
        posts = [SlackPlatform(api).post(place, SPEECH) for _ in range(6)]
        outcomes = await asyncio.gather(*posts, return_exceptions=True)
        assert [error.seconds for error in outcomes if isinstance(error, TryAgain)] == [100]


@pytest.mark.parametrize("cause", ["name", "scope", "scope, silently"])
async def test_a_refused_persona_is_named_in_the_message(slack, cause):
    if cause == "name":
        slack.refused_names.add("Ada")
    else:
        slack.scopes.remove("chat:write.customize")
        slack.ignores_personas = cause == "scope, silently"
    place = place_of(TEAM, slack.channel("floor", joined=True))
    async with open_api(settings_for(slack)) as api:
        await SlackPlatform(api).post(place, OutgoingMessage("<!channel> Go.", ADA))
    (seen,) = standing(slack, place)
    assert (seen.author, seen.text, seen.pinged) == (
        "hearhear",
        "**🦉 Ada**\n\n<!channel> Go.",
        set(),
    )


async def test_an_unruly_name_is_made_safe(slack, platform, place):
    await platform.post(place, OutgoingMessage("Hello", Persona(name="<!here>\n" + "n" * 200)))
    assert standing(slack, place)[0].author == "!here " + "n" * 73 + "…"


async def test_text_whose_styles_slack_refuses_is_posted_as_typed(slack, platform, place):
    slack.fail_next("chat.postMessage", "invalid_blocks")
    text = "# Heading <!channel>"
    await platform.post(place, OutgoingMessage(text, ADA))
    (seen,) = standing(slack, place)
    assert (seen.author, seen.text, seen.pinged) == ("Ada", text, set())


async def test_a_reply_to_a_deleted_message_does_not_stay_in_the_channel(
    slack, platform, place, thread
):
    slack.delete_message(standing(slack, place)[0])
    with pytest.raises(PlaceGone, match="deleted"):
        await platform.post(thread, SPEECH)
    assert standing(slack, place) == []


@pytest.mark.parametrize(
    ("flag", "value"), [("archived", True), ("read_only", True), ("joined", False)]
)
async def test_a_closed_channel_is_gone(slack, platform, thread, flag, value):
    setattr(slack.state.channels[thread.scope.channel], flag, value)
    with pytest.raises(PlaceGone):
        await platform.post(thread, SPEECH)


async def test_a_missing_scope_is_named(slack, platform, thread):
    slack.scopes.remove("reactions:write")
    with pytest.raises(Rejected, match="reactions:write"):
        await platform.react(thread, thread.thread, "👍")


async def test_a_revoked_token_makes_delivery_wait_and_is_not_quoted(slack, platform, thread):
    slack.tokens.clear()
    with pytest.raises(TryAgain, match="doctor") as caught:
        await platform.post(thread, SPEECH)
    assert "xoxb" not in str(caught.value)


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("files.completeUploadExternal", "hang up after"),
        ("files.completeUploadExternal", "500"),
        ("chat.postMessage", "500"),
    ],
)
async def test_a_file_is_shared_once_wherever_its_post_broke_off(
    slack, platform, thread, method, fault
):
    slack.fail_next(method, fault)
    with pytest.raises(TryAgain):
        await platform.post(thread, CHART)
    assert await platform.find(thread, CHART, None) == []
    id = await platform.post(thread, CHART)
    assert [m.files for m in standing(slack, thread)] == [{"score.png": b"PNG"}, {}]
    assert await platform.find(thread, CHART, None) == [id]


async def test_deleting_a_message_deletes_its_files(slack, platform, thread):
    await platform.delete(thread, await platform.post(thread, CHART))
    assert (standing(slack, thread), slack.state.files) == ([], {})


async def test_reactions_are_read_in_full_without_tones_aliases_or_bots(slack, platform, place):
    id = await platform.post(place, SPEECH)
    (seen,) = standing(slack, place)
    await platform.react(place, id, "👍")
    await platform.react(place, id, "👍")
    for member in ("ann", "bob", "cat"):
        await slack.react(seen, "👍", member=member)
    await slack.react(seen, "👍🏽", member="ann")
    await slack.react(seen, "👎", member="dan", name="thumbsdown")
    await slack.react(seen, "🔟", member="eve")
    await slack.react(seen, "🦜", member="eve", name="partyparrot")
    await slack.react(seen, "👎", member="robot", bot=True)
    assert set(await platform.reactions(place, id)) == {
        *(Reaction(slack.member(name), "👍") for name in ("ann", "bob", "cat")),
        Reaction(slack.member("ann"), "👍", "skin-tone-4"),
        Reaction(slack.member("dan"), "👎"),
        Reaction(slack.member("eve"), "🔟"),
    }


@pytest.mark.parametrize("emoji", ["👍", "👎", "1️⃣", "9️⃣", "🔟", "🅰️", "🅱️"])
async def test_slack_knows_the_name_of_each_kind_of_vote(slack, platform, place, emoji):
    id = await platform.post(place, SPEECH)
    await platform.react(place, id, emoji)
    await slack.react(standing(slack, place)[0], emoji, member="ann")
    assert [r.emoji for r in await platform.reactions(place, id)] == [emoji.replace("\ufe0f", "")]


async def test_links_lead_to_the_channel_the_thread_and_a_reply(platform, place):
    await platform.api.home()
    channel, thread = place.scope.channel, place_of(TEAM, place.scope.channel, "1.000001")
    site = f"https://t0home.slack.com/archives/{channel}"
    assert platform.link(place) == site
    assert platform.link(thread) == f"{site}/p1000001"
    assert platform.link(thread, "2.000002") == f"{site}/p2000002?thread_ts=1.000001&cid={channel}"
