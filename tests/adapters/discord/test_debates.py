"""Whole debates, through everything that Discord and its moderators can do to them."""

import asyncio

import pytest

from testkit.standins.discord.rules import bits


def authors(discord, thread, channel="general"):
    return {message.author for message in discord.messages(channel, thread)}


def saying(discord, words, thread, channel="general"):
    return [each for each in discord.messages(channel, thread) if words in each.text]


async def test_a_speech_appears_as_it_is_written(discord, process, model):
    model.going.clear()
    thread = await process.debate()
    stub = await process.stub(thread)
    model.going.set()
    await process.assert_whole(thread)
    (grown,) = [each for each in discord.messages("general", thread) if each.id == stub.id]
    assert len(grown.text) > len(stub.text)
    assert grown.author != "hearhear"
    assert len(discord.world.webhooks) == 1


@pytest.mark.parametrize("reason", ["15 webhooks", "Manage Webhooks"])
async def test_without_a_webhook_the_bot_names_the_persona_and_says_why_once(
    discord, process, reason
):
    if reason == "15 webhooks":
        discord.add_webhooks("general", 15)
    else:
        discord.deny("general", "manage_webhooks")
    first = await process.debate()
    await process.assert_whole(first)
    second = await process.debate("Ban bikes?")
    await process.assert_whole(second)
    assert authors(discord, first) == {"hearhear"}
    for speech in (await process.stored(thread=first)).speeches:
        assert speech.speaker in saying(discord, speech.text, first)[0].text.splitlines()[0]
    assert len(saying(discord, reason, first) + saying(discord, reason, second)) == 1
    assert len([call for call in discord.traffic.calls if call.status in (400, 403)]) == 1


@pytest.mark.parametrize(
    ("topic", "name"),
    [("word " * 59 + "last.", ("word " * 20).strip() + "…"), ("@#/", "Debate")],
    ids=["300 characters", "only stripped characters"],
)
async def test_any_topic_gets_a_thread_and_stands_whole(discord, process, topic, name):
    process.model.framing = "With no title, the topic names the thread."
    thread = await process.debate(topic)
    await process.assert_whole(thread)
    assert discord.world.channels[thread].name == name
    assert topic in discord.messages("general")[0].text


async def test_a_debate_that_outlasts_its_commands_token_gets_its_ballot(discord, process, model):
    model.going.clear()
    thread = await process.debate()
    discord.pass_time(20 * 60)
    model.going.set()
    await process.assert_whole(thread)


@pytest.mark.parametrize("id_stored", [True, False])
async def test_a_restart_in_mid_speech_leaves_no_stub(discord, new_process, model, id_stored):
    # The pause after a fault outlasts the process, so that it never learns the stub's id.
    process = await new_process().start(hearhear_retry_seconds=0.01 if id_stored else 60)
    if not id_stored:
        discord.hang_up_after_storing("▍")
    model.going.clear()
    thread = await process.debate()
    stub = await process.stub(thread)
    await process.stop()
    model.going.set()
    await (await new_process().start()).assert_whole(thread)
    assert stub.id in [message.id for message in discord.messages("general", thread)]


@pytest.mark.parametrize("kind", ["text", "forum"])
async def test_in_a_thread_or_forum_post_the_debate_runs_there(discord, process, kind):
    discord.channel("ideas", kind=kind)
    thread = discord.thread("ideas")
    await process.debate(channel="ideas", thread=thread)
    await process.assert_whole(thread, "ideas")
    assert len(authors(discord, thread, "ideas")) > 3
    assert discord.messages("ideas") == []
    elsewhere = await discord.command("history", channel="ideas", thread=discord.thread("ideas"))
    assert "Ban cars?" in elsewhere.text


async def test_a_rematch_in_a_forum_post_stays_in_the_post(discord, process):
    discord.channel("ideas", kind="forum")
    post = discord.thread("ideas")
    await process.debate(channel="ideas", thread=post)
    first = await process.ballot(post, "ideas")
    await discord.press(first, "Rematch")
    await discord.until(lambda: len(saying(discord, "Who convinced you?", post, "ideas")) == 2)


async def test_in_a_direct_message_the_debate_runs_there_and_no_one_else_sees_it(discord, process):
    direct = discord.direct("ann")
    await process.debate(channel=direct)
    await process.assert_whole(None, direct)
    assert authors(discord, None, direct) == {"hearhear"}
    assert not saying(discord, "Give me", None, direct)
    theirs = await discord.command("history", channel=discord.direct("bob"), member="bob")
    assert "Ban cars?" not in theirs.text


async def test_a_private_thread_keeps_its_debates_from_its_channel(discord, process):
    private = discord.thread("general", private=True)
    await process.debate(channel=private)
    await process.assert_whole(None, private)
    assert len(authors(discord, None, private)) > 3
    assert "Ban cars?" in (await discord.command("history", channel=private)).text
    assert "Ban cars?" not in (await discord.command("history", channel="general")).text


async def test_in_a_voice_channels_chat_the_debate_runs_without_a_thread(discord, process):
    discord.channel("lounge", kind="voice")
    await process.debate(channel="lounge")
    await process.assert_whole(None, "lounge")


async def test_without_thread_rights_the_debate_stays_in_the_channel(discord, process):
    discord.deny("general", "create_public_threads", "send_messages_in_threads")
    await process.debate()
    await process.assert_whole(None)
    assert len(saying(discord, "Create Public Threads", None)) == 1


@pytest.mark.parametrize(
    ("permission", "name"),
    [
        ("view_channel", "View Channel"),
        ("send_messages", "Send Messages"),
        ("send_messages_in_threads", "Send Messages in Threads"),
        ("read_message_history", "Read Message History"),
    ],
)
async def test_a_missing_permission_is_named_before_any_model_call(
    discord, process, model, permission, name
):
    discord.deny("general", permission)
    answer = await discord.command("debate", {"topic": "Ban cars?"}, channel="general")
    assert answer.private
    assert f'"{name}"' in answer.text
    assert (model.requests, discord.messages("general")) == ([], [])


async def test_a_private_thread_that_the_bot_is_not_in_is_refused(discord, process, model):
    private = discord.thread("general", private=True, joined=False)
    answer = await discord.command("debate", {"topic": "Ban cars?"}, channel=private)
    assert "Mention me" in answer.text
    assert model.requests == []
    await discord.mention("debate Ban cars? rounds:1", channel=private)
    await process.assert_whole(None, private)


async def test_a_deleted_webhook_is_replaced_once(discord, process):
    await process.ballot(await process.debate())
    (old,) = discord.world.webhooks
    discord.delete_webhooks()
    thread = await process.debate("Ban bikes?")
    await process.assert_whole(thread)
    assert "hearhear" not in authors(discord, thread)
    assert len([c for c in discord.traffic.calls if c.status == 404 and old in c.path]) == 1


@pytest.mark.parametrize("manages_messages", [True, False])
async def test_a_speech_whose_webhook_is_deleted_in_mid_stream_is_posted_anew(
    discord, process, model, manages_messages
):
    if manages_messages:
        discord.world.channels[discord.channel("general")].granted = bits("manage_messages")
    model.going.clear()
    thread = await process.debate()
    stub = await process.stub(thread)
    discord.delete_webhooks()
    model.going.set()
    await process.ballot(thread)
    if not manages_messages:
        # Discord lets only a moderator remove what a deleted webhook left.
        discord.delete_message(stub)
    await process.assert_whole(thread)


async def test_a_speech_deleted_in_mid_stream_is_posted_anew(discord, process, model):
    model.going.clear()
    thread = await process.debate()
    discord.delete_message(await process.stub(thread))
    model.going.set()
    await process.assert_whole(thread)


async def test_an_archived_thread_is_opened_again(discord, process, model):
    model.going.clear()
    thread = await process.debate()
    await process.stub(thread)
    discord.archive_thread("general", thread)
    model.going.set()
    await process.assert_whole(thread)


@pytest.mark.parametrize(("act", "word"), [("lock_thread", "locked"), ("delete_thread", "deleted")])
async def test_a_debate_that_loses_its_thread_stops_and_says_why(
    discord, process, model, act, word
):
    model.seconds = 0.1
    model.going.clear()
    thread = await process.debate(rounds=10)
    await process.stub(thread)
    getattr(discord, act)("general", thread)
    model.going.set()
    await discord.until(lambda: saying(discord, word, None))
    assert (await process.stored(thread=thread)).status == "stopped"


async def test_a_speech_that_automod_blocks_is_reported_and_passed_over(discord, process, model):
    discord.world.blocked_words.add("balderdash")
    model.queue("That is balderdash, and I will show why.")
    thread = await process.debate()
    await process.ballot(thread)
    assert len(saying(discord, "AutoMod", thread)) == 1


@pytest.mark.parametrize("fault", ["429", "500", "500 after", "hang up", "hang up after"])
async def test_each_kind_of_call_recovers_from_a_fault(discord, process, fault):
    for path, method in [
        ("/callback", "POST"),
        ("/@original", "PATCH"),
        (f"/channels/{discord.channel('general')}/messages", "POST"),
        ("/threads", "POST"),
        (f"{discord.channel('general')}/webhooks", "POST"),
        ("/webhooks/", "POST"),
        ("/reactions/", "PUT"),
    ]:
        discord.fail_next(fault, path=path, method=method)
    discord.fail_next(fault, "Who convinced you?")
    thread = await process.debate()
    await process.assert_whole(thread)
    assert discord.traffic.planned == []
    assert len(discord.messages("general")) == len(discord.world.webhooks) == 1
    assert len(saying(discord, "Who convinced you?", thread)) == 1


async def test_two_debates_end_whole_while_a_fifth_of_all_calls_fail(discord, process):
    discord.fail_randomly(0.2, seed=7)
    threads = [await process.debate(topic, rounds=2) for topic in ("Ban cars?", "Ban bikes?")]
    await asyncio.gather(*map(process.assert_whole, threads))
    assert len(discord.messages("general")) == 2


async def test_a_models_links_get_no_previews_and_its_mentions_ping_no_one(discord, process, model):
    bait = f"See https://example.org/page and tell @everyone and <@{discord.member('bob')}>."
    model.script = lambda request: None if request.schema else f"{bait} {len(model.requests)}."
    discord.deny(discord.channel("plain"), "manage_webhooks")
    for channel in ("general", "plain"):
        thread = await process.debate(bait, channel=channel)
        await process.ballot(thread, channel)
    await discord.command("chat", {"message": "Hello"}, channel="general")
    await discord.mention("Hello", channel="general")
    ours = [each for each in discord.world.messages.values() if each.author.get("bot")]
    assert sum("@everyone" in message.content for message in ours) > 6
    assert [message.content for message in ours if message.pinged] == []
    assert discord.world.previews == []


async def test_a_debate_can_be_deleted_from_an_archived_thread_after_a_restart(discord, process):
    thread = await process.debate()
    await process.ballot(thread)
    await process.stop()
    discord.archive_thread("general", thread)
    await process.start()
    await discord.command("delete", {"id": (await process.stored()).id}, channel="general")
    await discord.until(
        lambda: not discord.messages("general") + discord.messages("general", thread)
    )


async def test_a_private_thread_keeps_to_its_channels_rules(discord, process):
    await discord.command("settings", {"starters": "managers"}, channel="general", member="mod")
    private = discord.thread("general", private=True)
    refused = await discord.command("debate", {"topic": "Cats"}, channel="general", thread=private)
    assert "may not start" in refused.text


@pytest.mark.parametrize("opponent", ["<@abc>", "<@U123>", "<@123|The Judge>", "<@٣>"])
async def test_an_opponent_must_be_a_real_mention(discord, process, opponent):
    asked = {"topic": "Cats", "play": "con", "opponent": opponent}
    assert "@mention another" in (await discord.command("debate", asked, channel="general")).text
