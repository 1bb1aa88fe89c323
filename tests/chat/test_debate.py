import random
import re

import pytest

from testkit.standins.replies import prose
from testkit.waiting import until
from tests.chat.server import SPEECH, TOPIC, vote_counts


async def test_a_debate_is_argued_judged_voted_on_and_remembered(server):
    chat = server.chat
    thread = await server.hold(rounds=3)

    stages = ["Opening", "Rebuttal", "Counter", "Closing"]
    assert [SPEECH.match(speech.text).groups() for speech in thread.speeches] == [
        (side, stage) for stage in stages for side in ("Pro", "Con")
    ]
    assert await thread.holds_each_speech_once() == 8
    pro, con = {(speech.author, speech.avatar) for speech in thread.speeches}
    assert pro[0] != con[0] and pro[1] != con[1]
    assert thread.messages == [*thread.speeches, thread.ballot]
    assert len(server.model.requests) == 10

    for member, emoji in {"ann": "👍", "bob": "👍", "cat": "👎"}.items():
        await chat.react(thread.ballot, emoji, member=member)
    verdict = await server.run("verdict")
    assert not verdict.private
    assert vote_counts(verdict) == "Pro 2, Con 1"
    assert re.search("Winner: .*", thread.ballot.text)[0] in verdict.text
    history = await server.run("history")
    assert history.private
    assert TOPIC in history.text and thread.debate in history.text

    other = chat.channel("other")
    assert "no debate here yet" in (await server.run("history", channel=other)).text
    assert "no debate here yet" in (await server.run("verdict", channel=other)).text
    theirs = await server.run("verdict", id=thread.debate, channel=other)
    nobodys = await server.run("verdict", id="zzzzzzzz", channel=other)
    assert theirs.text == nobodys.text and theirs.private
    assert chat.messages(other) == []


async def test_the_topics_card_keeps_the_winner_behind_a_button_unless_spoilers_are_on(server):
    thread = await server.hold()
    assert "The judge has ruled" in thread.headline.text and "Winner" not in thread.headline.text
    assert server.chat.messages(server.general) == [thread.headline]
    result = await server.chat.press(thread.headline, "Show the result")
    assert result.private and "Winner: Con" in result.text

    await server.run("settings", spoilers=True, by="mod")
    headline = (await server.hold()).headline
    assert "Winner: " in headline.text and headline.buttons == []


async def test_bad_input_gets_one_private_sentence_and_no_debate(server):
    causes = {
        "at least 1": {"rounds": 0},
        "at most 10": {"rounds": 11},
        "at least 50": {"words": 5},
        "1,000 characters": {"topic": "long " * 201},
        "no format called": {"format": "shouting"},
        "operator allows": {"model": "openai:costly"},
        "manage this channel": {"names": "pro=Bob"},
    }
    for cause, arguments in causes.items():
        answer = await server.run("debate", **{"topic": TOPIC} | arguments)
        assert answer.private and cause in answer.text and "\n" not in answer.text
    assert server.chat.messages(server.general) == []
    assert server.model.requests == []
    assert "no debate here yet" in (await server.run("history")).text


async def test_a_wrong_key_is_named_before_anything_is_posted(start):
    server = await start(openai_api_key="sk-not-the-right-one")
    answer = await server.run("debate", topic=TOPIC)
    assert answer.private and "OPENAI_API_KEY" in answer.text
    assert "sk-not-the-right-one" not in answer.text
    assert server.chat.messages(server.general) == []


async def test_nobody_is_pinged_by_a_topic_or_a_model(server):
    pings = f"@everyone @here <!channel> <@{server.chat.member('bob')}>"
    calls = iter(range(100))
    server.script = lambda seen: None if seen.schema else f"{pings} {_distinct(next(calls))}"
    thread = await server.hold(f"{pings} should listen")
    answers = [
        await server.run("verdict"),
        await server.run("history"),
        await server.run("chat", message=pings),
        await server.run("note", text=pings),
    ]
    await thread.at_rest()
    assert "@everyone" in thread.speeches[0].text
    for message in [thread.headline, *thread.messages, *answers]:
        assert message.pinged == set()


async def test_a_long_speech_with_code_arrives_whole_and_in_order(server):
    lines = [f"    total += price_{number}" for number in range(200)]
    paragraphs = [f"Point {number} is that {_distinct(number)}" for number in range(12)]
    speech = "\n\n".join(
        [*paragraphs[:6], "```python\n" + "\n".join(lines) + "\n```", *paragraphs[6:]]
    )
    assert len(speech) > 9_000
    server.model.queue(speech)
    thread = await server.begin(format="quick", words=1000)
    await thread.at_rest()

    parts = thread.messages[:-4]
    assert len(parts) > 3 and {part.author for part in parts} == {thread.speeches[0].author}
    assert all(part.text.count("```") % 2 == 0 for part in parts)
    shown = [line for part in parts for line in part.text.splitlines() if "```" not in line]
    assert [line for line in shown if line][1:] == [*paragraphs[:6], *lines, *paragraphs[6:]]


async def test_a_verdict_in_a_thread_is_that_threads_and_outside_the_latest_finished(server):
    first, second = await server.hold("Cats beat dogs"), await server.hold("Tea beats coffee")
    server.gate.clear()
    third = await server.begin("Rain beats sun")
    assert "Cats beat dogs" in (await server.run("verdict", thread=first.id)).text
    assert "Tea beats coffee" in (await server.run("verdict")).text
    assert "Cats beat dogs" in (await server.run("verdict", id=first.debate, thread=second.id)).text
    assert "opening stage" in (await server.run("verdict", thread=third.id)).text
    assert "Running" in (await server.run("history")).text


async def test_two_members_debate_each_other_across_a_restart(server):
    chat = server.chat
    thread = await server.hold(play="pro", opponent=f"<@{chat.member('bob')}>", format="quick")
    await chat.press(thread.messages[-1], "Accept", member="bob")
    await thread.at_rest()
    assert thread.messages[-1].pinged == {chat.member("ann")}
    early = await server.run("speak", text="Me first!", by="bob")
    assert "someone else's" in early.text

    for turn, member in enumerate(["ann", "bob", "ann", "bob"]):
        if turn == 2:
            await server.restart_bot()
        summons = thread.saying("the floor is yours")
        assert summons.pinged == {chat.member(member)}
        await chat.press(summons, "Speak", member=member, form={"text": _distinct(turn)})
        await thread.at_rest()

    assert await thread.holds_each_speech_once() == 4
    assert [speech.author for speech in thread.speeches[:2]] == ["ann (member)", "bob (member)"]
    assert thread.ballot and len(server.model.requests) == 2


@pytest.mark.slow
async def test_a_member_who_never_speaks_is_reminded_and_then_forfeits(start):
    server = await start(hearhear_turn_minutes=0.03)
    thread = await server.begin(play="con", rounds=1)
    await until(lambda: thread.ballot)
    told = " ".join(message.text for message in thread.messages)
    assert told.index("the floor is yours") < told.index("left for your") < told.index("forfeits")


@pytest.mark.parametrize(
    ("format", "arguments", "files"),
    [
        ("judged", {}, [".png"]),
        ("code", {}, [".py"]),
        ("summit", {"seats": "USA, Türkiye, DE"}, [".png"]),
        ("decision", {"seats": "Build it, Buy it"}, []),
    ],
)
async def test_other_formats_reach_the_thread_with_their_files(server, format, arguments, files):
    if format == "code":
        server.script = lambda seen: f"{_distinct(len(seen.prompt))}\n\n```python\nprint(1)\n```"
    thread = await server.hold(format=format, **arguments)
    debate = await thread.stored()
    assert debate.status == "completed"
    authors = [message.author for message in thread.messages]
    assert all(speech.speaker in authors for speech in debate.speeches)
    assert [name[name.rindex(".") :] for m in thread.messages for name in m.files] == files
    assert {"Export", "Decision record"} & set(thread.messages[-1].buttons)
    assert not (await server.run("verdict")).private


def _distinct(seed):
    return prose(random.Random(seed), 400)
