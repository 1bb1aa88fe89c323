from tests.chat.server import SPEECH, TOPIC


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
    assert TOPIC in thread.messages[0].text
    assert thread.messages[-1] == thread.ballot
    assert len(server.model.requests) == 10

    for member, emoji in {"ann": "👍", "bob": "👍", "cat": "👎"}.items():
        await chat.react(thread.ballot, emoji, member=member)
    verdict = await server.run("verdict")
    assert not verdict.private
    assert "Pro 2, Con 1" in verdict.text
    assert thread.ballot.text.splitlines()[0] in verdict.text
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
    print(
        thread.headline.text,
        *(f"[{m.author}] {m.text} {m.buttons}" for m in thread.messages),
        verdict.text,
        history.text,
        sep="\n---\n",
    )
