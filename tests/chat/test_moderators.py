"""Rights, settings and limits."""

import asyncio

from testkit.waiting import until
from tests.chat.server import TOPIC


async def test_only_managers_change_settings_and_they_hold_for_one_channel(server):
    refused = await server.run("settings", rounds=1)
    assert refused.private and "manage this channel" in refused.text
    chosen = {"format": "simple", "rounds": 1, "language": "French", "names": "pro=Odile, con=Remy"}
    assert (await server.run("settings", by="mod", **chosen)).private

    thread = await server.begin()
    await thread.at_rest()
    assert [speech.author for speech in thread.messages[:-1]] == ["Odile", "Remy"]
    assert "French" in server.model.requests[0].prompt
    assert "French" not in (await server.run("settings", channel=server.chat.channel("b"))).text
    assert "French" not in (await server.run("settings", language="none", by="mod")).text
    assert "Odile" not in (await server.run("settings", reset=True, by="mod")).text


async def test_managers_choose_who_starts_debates_and_which_words_are_blocked(server):
    bob = f"<@{server.chat.member('bob')}>"
    await server.run("settings", starters=bob, blocked="ass, hot dogs", by="mod")
    assert "may not start" in (await server.run("debate", topic=TOPIC)).text
    assert "block" in (await server.run("debate", topic="Are HOT  dögs fine?", by="bob")).text
    assert "hot dogs" not in (await server.run("settings")).text
    thread = await server.hold("Is class size what matters?", by="bob")
    assert "may not start" in (await server.chat.press(thread.ballot, "Rematch")).text


async def test_a_manager_switches_among_the_allowed_models_with_no_restart(start):
    server = await start(hearhear_allowed_models="openai:cheap-*")
    assert "openai:cheap-*" in (await server.run("model")).text
    assert "manage this channel" in (await server.run("model", model="openai:cheap-1")).text
    assert "operator allows" in (await server.run("model", model="openai:dear", by="mod")).text
    key = "sk-abcdefghijklmnopqrstuvwx"
    assert key not in (await server.run("model", model=f"openai {key}", by="mod")).text
    assert "is now" in (await server.run("model", model="openai:cheap-1", by="mod")).text
    await server.hold()
    await server.run("chat", message="Hello")
    assert {request.model for request in server.model.requests} == {"cheap-1"}


async def test_only_the_starter_or_a_manager_stops_a_debate_and_retry_goes_on(server):
    server.gate.clear()
    thread = await server.begin(rounds=1)
    assert "Only the member who started" in (await server.run("stop", by="bob")).text
    assert "Stopped" in (await server.run("stop", by="mod")).text
    await thread.at_rest()
    assert "Stopped" in thread.headline.text and thread.speeches == []
    assert "not running" in (await server.run("stop")).text

    server.gate.set()
    assert "only a manager" in (await server.run("retry", by="bob")).text
    await server.chat.press(thread.saying("was stopped"), "Retry", member="mod")
    await thread.at_rest()
    assert await thread.holds_each_speech_once() == 4
    assert "Stopped" not in thread.headline.text
    assert "nothing to retry" in (await server.run("retry")).text


async def test_deleting_takes_the_debate_and_its_messages_away(server):
    thread = await server.hold()
    first = thread.id
    assert "Only the member" in (await server.run("delete", id=thread.debate, by="bob")).text
    asked = await server.run("delete")
    assert thread.debate in (await server.run("history")).text
    assert "Deleted" in (await server.chat.press(asked, "Delete")).text
    assert "no debate here yet" in (await server.run("history")).text
    await until(lambda: server.chat.messages(server.general) == [])
    assert server.chat.messages(server.general, first) == []


async def test_a_channel_has_two_debates_at_once_however_many_ask_together(server):
    server.gate.clear()
    asked = [server.run("debate", topic=TOPIC, by=f"member{n}") for n in range(6)]
    answers = [answer.text for answer in await asyncio.gather(*asked)]
    assert sum("Starting" in answer for answer in answers) == 2
    assert sum("limit of 2 debates at once" in answer for answer in answers) == 4
    await server.begin(channel=server.chat.channel("other"))


async def test_a_members_hourly_limit_is_not_given_back_by_deleting(start):
    server = await start(hearhear_debates_per_hour=1)
    thread = await server.hold()
    await server.run("delete", id=thread.debate)
    refused = await server.run("debate", topic=TOPIC, channel=server.chat.channel("other"))
    assert "1 debate an hour" in refused.text and "60 minutes" in refused.text
    await server.hold(by="bob")


async def test_the_daily_budget_holds_under_concurrent_requests(start):
    server = await start(hearhear_daily_tokens=4_000, hearhear_member_share=0)
    asked = [server.run("chat", message=f"Tell me of {n}", by=f"member{n}") for n in range(12)]
    answers = await asyncio.gather(*asked)
    refused = [answer for answer in answers if "this server's 4,000" in answer.text]
    assert 0 < len(refused) < 11 and all(answer.private for answer in refused)
    assert len(server.model.requests) == 12 - len(refused)
    ((spent,),) = await server.bot.store.database.read(
        "SELECT SUM(input_tokens + output_tokens) FROM spending"
    )
    assert spent <= 4_000
    assert (
        "this server's 4,000" in (await server.run("debate", topic=TOPIC, context="x " * 400)).text
    )


async def test_a_model_that_the_operator_has_withdrawn_is_called_no_more(start):
    server = await start(hearhear_allowed_models="openai:dear")
    await server.run("model", model="openai:dear", by="mod")
    await server.hold()
    await server.restart_bot(hearhear_allowed_models="")
    server.model.requests.clear()
    await server.run("chat", message="Hello")
    await server.run("ask", question="Why?")
    assert "dear" not in (await server.run("model")).text
    await server.hold()
    assert "dear" not in {request.model for request in server.model.requests}


async def test_a_running_bot_deletes_debates_that_are_past_their_retention(server):
    old, recent = await server.hold(), await server.hold()
    aged = "UPDATE debates SET created_at = created_at - 3 * 86400 WHERE id = ?"
    await server.bot.store.database.write((aged, old.debate))
    await server.restart_bot(hearhear_retention_days=2)
    async with asyncio.timeout(30):
        while old.debate in (listed := (await server.run("history")).text):
            await asyncio.sleep(0.05)
    assert recent.debate in listed


async def test_a_channels_rounds_leave_a_format_without_rounds_alone(server):
    await server.run("settings", rounds=2, by="mod")
    thread = await server.begin(format="quick")
    await thread.at_rest()
    assert thread.saying("`rounds`") is None
