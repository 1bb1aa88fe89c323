"""Mentions, replies and forwards, as Discord really delivers them."""

import pytest

from hearhear.adapters.discord.rendering import with_plain_link_labels
from hearhear.render.markdown import linked
from testkit.standins.discord.world import TEXT
from testkit.waiting import until
from tests.chat.server import TOPIC, Server


@pytest.fixture
async def server():
    async with Server("discord") as running:
        yield running


async def plan_of(server, answer, channel=None):
    return (await (await server.thread_of(answer, channel)).stored()).plan


async def test_a_mention_of_the_bots_role_is_a_mention_of_the_bot(server):
    hidden = await server.chat.mention("formats", channel="general", role=True)
    assert "mentioned my role" in hidden.text and "/debate" in hidden.text
    server.chat.world.gives_content = True
    assert "oxford" in (await server.chat.mention("formats", channel="general", role=True)).text


async def test_debate_this_as_a_reply_debates_that_message_or_says_why_not(server):
    said = server.chat.say(TOPIC, channel="general", member="bob", files={"a.txt": b"Air is bad."})
    hidden = await server.chat.mention("debate this", channel="general", reply_to=said)
    assert "“Debate this”" in hidden.text and not server.model.requests
    server.chat.world.gives_content = True
    plan = await plan_of(
        server, await server.chat.mention("debate this!", channel="general", reply_to=said)
    )
    assert plan.topic == TOPIC and "Air is bad." in plan.options.context


async def test_a_forwarded_message_is_read(server):
    said = server.chat.say(TOPIC, channel="elsewhere", member="bob")
    forwarded = server.chat.say("", channel="general", forward=said)
    assert (await plan_of(server, await server.chat.menu(forwarded, "Debate this"))).topic == TOPIC
    in_dm = server.chat.say("", channel=server.chat.direct("ann"), forward=said)
    assert "What shall I do" in (await until(lambda: server.chat.answer_to(in_dm))).text


async def test_a_suggestions_label_stands_for_its_value(server):
    [label] = await server.chat.suggestions("debate", "format", "quick", channel="general")
    thread = await server.hold(format=label)
    assert (await thread.stored()).plan.format == "quick"
    [label] = await server.chat.suggestions("verdict", "id", channel="general")
    answer = await server.chat.command("verdict", {"id": label}, channel="general", checked=True)
    assert "Members' vote" in answer.text


@pytest.mark.parametrize("code", [160006, 50001])
async def test_a_debate_that_gets_no_thread_goes_on_in_the_channel(server, code):
    server.chat.world.thread_refusal = code
    await server.run("debate", topic=TOPIC, rounds=1)
    await until(lambda: any("Rematch" in each.buttons for each in server.chat.messages("general")))
    assert {channel.type for channel in server.chat.world.channels.values()} == {TEXT}


async def test_a_voice_channels_chat_needs_connect(server):
    voice = server.chat.channel("stage", kind="voice")
    server.chat.deny(voice, "connect")
    assert 'Give me "Connect"' in (await server.run("debate", topic=TOPIC, channel=voice)).text


async def test_a_links_label_shows_no_backslash(server):
    await server.hold("Is C* better than [D]?")
    assert "\\" not in (await server.run("history")).text


def test_a_label_cannot_break_out_of_its_link_and_code_is_left_alone():
    link = linked("a](https://evil.example) *b*", "https://example.org")
    assert with_plain_link_labels(link) == "[a)(https://evil.example) ∗b∗](https://example.org)"
    assert with_plain_link_labels(f"```\n{link}\n```") == f"```\n{link}\n```"


async def test_every_call_goes_through_the_proxy_that_the_environment_names(server, monkeypatch):
    """The stand-in is the proxy too. The API's own address leads nowhere."""
    monkeypatch.setenv("HTTP_PROXY", server.chat.world.url)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    await server.restart_bot(hearhear_discord_api_url="http://discord.invalid/api/v10")
    assert await (await server.hold()).holds_each_speech_once() == 4
