"""The commands that any member may use."""

import json

from hearhear.bot.commands import COMMANDS
from hearhear.bot.platform.scope import Invocation, Member
from testkit.standins.replies import default_reply
from testkit.waiting import until
from tests.chat.server import TOPIC


def answering(**fields):
    return lambda seen: json.loads(default_reply("", seen.schema)) | fields


async def test_the_judge_answers_in_public_and_links_to_the_speech(server):
    thread = await server.hold()
    server.script = answering(answer="Con raised the cost.", covered=True, speeches=[2])
    answer = await server.run("ask", question="Who raised the cost?")
    assert not answer.private
    assert "Who raised the cost?" in answer.text and "Con raised the cost." in answer.text
    assert thread.speeches[1].id.replace(".", "") in answer.text
    assert (await thread.stored()).speeches[3].text in server.model.requests[-1].prompt


async def test_the_judge_says_when_the_debate_did_not_cover_a_question(server):
    thread = await server.hold()
    server.script = answering(answer="Nobody spoke of trams.", covered=False, speeches=[])
    answer = await server.chat.mention("ask about trams?", channel=server.general, thread=thread.id)
    assert "did not cover" in answer.text


async def test_chat_remembers_the_conversation_of_its_own_channel(server):
    server.model.queue("Pleased to meet you.", "You are Ann, from Leeds.", "No idea.")
    first = await server.run("chat", message="I live in Leeds")
    second = await server.chat.mention("where do I live?", channel=server.general)
    await server.run("chat", message="And here?", channel=server.chat.channel("other"))
    assert not first.private and "Pleased to meet you." in first.text
    assert "from Leeds" in second.text
    _, remembering, elsewhere = (request.prompt for request in server.model.requests)
    assert "I live in Leeds" in remembering and "Pleased to meet you." in remembering
    assert "Leeds" not in elsewhere


async def test_a_persona_chats_knowing_its_debate(server):
    thread = await server.hold()
    name = thread.speeches[1].author
    answer = await server.run("chat", message="Were you right?", persona=name)
    request = server.model.requests[-1]
    assert f"You are {name}" in request.system
    assert (await thread.stored()).speeches[1].text in request.system
    assert name in answer.author + answer.text
    assert name in (await server.run("chat", message="Hello?", persona="Zorro")).text


async def test_a_note_reaches_later_speakers_and_the_judge(server):
    server.gate.clear()
    thread = await server.begin(rounds=1)
    await until(lambda: len(server.model.requests) == 2)
    assert (await server.run("note", text="The bridge closes in May")).private
    server.gate.set()
    await thread.at_rest()
    told = ["The bridge closes in May" in request.prompt for request in server.model.requests]
    assert told == [False, False, True, True, True, True]
    assert thread.saying("Note from ann")


async def test_a_note_after_the_ballot_brings_a_second_one_and_both_stay(server):
    thread = await server.hold()
    assert (
        "ruling again" in (await server.run("note", text="Buses are free", thread=thread.id)).text
    )
    await thread.at_rest()
    assert sum("Who convinced you?" in message.text for message in thread.messages) == 2
    assert len((await thread.stored()).verdict.earlier) == 1
    assert "Buses are free" in server.model.requests[-1].prompt


async def test_the_ballots_buttons_work_after_a_restart(server):
    thread, chat = await server.hold(), server.chat
    await server.restart_bot()

    full = await chat.press(thread.ballot, "Full ballot")
    assert full.private and len(full.text) > len(thread.ballot.text)
    asked = await chat.press(thread.ballot, "Ask the judge", form={"question": "Why so close?"})
    assert not asked.private and "Why so close?" in server.model.requests[-1].prompt
    exported = await chat.press(thread.ballot, "Export")
    (content,) = exported.files.values()
    assert (await thread.stored()).speeches[0].text in content.decode()

    rematch = await server.thread_of(await chat.press(thread.ballot, "Rematch"))
    await rematch.at_rest()
    speakers = [speech.author for speech in thread.speeches[:2]]
    assert [speech.author for speech in rematch.speeches[:2]] == speakers[::-1]


async def test_an_export_holds_the_votes(server):
    thread = await server.hold()
    await server.chat.react(thread.ballot, "👎", member="bob")
    (content,) = (await server.run("export", kind="json")).files.values()
    exported = json.loads(content)
    assert (exported["topic"], exported["votes"]["after"]) == (TOPIC, {"con": 1})


async def test_history_is_searched_and_paged(server):
    for topic in ("Cafés beat pubs", "Trams beat buses", "Trams beat taxis"):
        await server.hold(topic, format="quick", judge=False)
    found = (await server.run("history", search="CAFE")).text
    assert "Cafés beat pubs" in found and "Trams" not in found
    assert "mentions" in (await server.run("history", search="zeppelins")).text

    first = await server.run("history", search="tram", size=1)
    assert "taxis" in first.text and first.buttons == ["Older", "New debate"]
    second = await server.chat.press(first, "Older")
    assert "buses" in second.text and second.buttons == ["Newer", "New debate"]


async def test_help_and_formats_list_everything_privately(server):
    help, formats = await server.run("help"), await server.run("formats")
    assert help.private and formats.private
    assert all(name in help.text for name, each in COMMANDS.items() if each.listed)
    assert all(f"`{each.name}`" in formats.text for each in server.bot.catalog.formats())


async def test_checks_show_each_finding(server):
    def script(seen):
        if seen.schema and "claims" in seen.schema["properties"]:
            reply = json.loads(default_reply("", seen.schema))
            finding = reply["claims"][0] | {"claim": "Cars are 40%", "result": "unverified"}
            return reply | {"claims": [finding]}
        return None if seen.schema else f"Cars are 40% of it. {default_reply(seen.prompt)}"

    server.script = script
    await server.hold(fact_check=True)
    assert "Could not verify: Cars are 40%" in (await server.run("checks")).text


async def test_the_leaderboard_leaves_personas_to_its_json(server):
    assert "No rated debates" in (await server.run("leaderboard")).text
    thread = await server.hold()
    assert thread.speeches[0].author not in (await server.run("leaderboard")).text
    record = await server.bot.store.archive.get(thread.debate)
    board = await server.bot.run("leaderboard", Invocation(record.origin, Member("1", "ann")), {})
    assert thread.speeches[0].author in [each["name"] for each in board.data["personas"]]


async def test_usage_shows_calls_tokens_cost_and_what_is_left(start):
    server = await start(hearhear_model="openai:gpt-4o")
    thread = await server.hold()
    spent, usage = (await thread.stored()).usage, await server.run("usage")
    assert usage.private
    assert (
        f"7 calls, {spent.input_tokens:,} tokens in, {spent.output_tokens:,} out, $0." in usage.text
    )
    assert f"{1_000_000 - spent.tokens:,} of today's" in usage.text


async def test_a_member_can_have_their_data_deleted(server):
    theirs, other = await server.hold("Bob's secret", by="bob"), await server.hold()
    await server.run("note", text="Bob's note", by="bob")
    await other.at_rest()
    await server.run("vote", side="pro", by="bob")
    await server.run("chat", message="Bob's chat", by="bob")
    bob = f"<@{server.chat.member('bob')}>"
    assert "manage this channel" in (await server.run("forget", member=bob, confirm=True)).text

    asked = await server.run("forget", by="bob")
    assert theirs.debate in (await server.run("history")).text
    assert "1 debate" in (await server.chat.press(asked, "Delete for good", member="bob")).text

    database = server.bot.store.database
    tables = await database.read("SELECT name FROM sqlite_schema WHERE type = 'table'")
    stored = str([await database.read(f"SELECT * FROM {name}") for (name,) in tables])
    assert TOPIC in stored and "bob" not in stored.lower()
    assert "Nobody has voted" in (await server.run("verdict")).text


async def test_only_a_speech_with_a_claim_to_check_is_labelled_as_checked(server):
    def script(seen):
        if seen.schema and "claims" in seen.schema["properties"]:
            found = json.loads(default_reply("", seen.schema))["claims"][0]
            return {"claims": [found | {"result": "supported"}] * ("Cars are 40%" in seen.prompt)}
        return "Cars are 40% of it." if "Your seat: Pro" in seen.prompt else "I like my street."

    server.script = script
    thread = await server.hold(format="simple", rounds=1, fact_check=True)
    assert ["Fact-checked" in speech.text for speech in thread.speeches] == [True, False]


async def test_a_debate_with_no_judge_offers_none_to_ask(server):
    thread = await server.hold(format="simple", rounds=1)
    assert thread.ballot.buttons == ["Ask a question", "Rematch", "Export"]
