"""Members' questions from the floor, before the closings."""

import json

import pytest

from testkit.waiting import until

pytestmark = pytest.mark.slow


async def test_each_side_answers_the_two_most_backed_questions_and_the_judge_reads_it(server):
    await server.run("settings", blocked="spam", by="mod")
    thread = await server.begin(rounds=1, floor=5)
    floor, press = await until(lambda: thread.saying("The floor is open")), server.chat.press
    assert len(thread.speeches) == 2
    asked = {"ann": "Who pays?", "bob": "What of vans?", "cat": "And rain, @everyone?"}
    for member, question in asked.items():
        await press(floor, "Put a question", member=member, form={"question": question})
    for member, question, refusal in [("ann", "Again?", "one question"), ("dan", "Spam?", "block")]:
        answer = await press(floor, "Put a question", member=member, form={"question": question})
        assert refusal in answer.text
    rain = await until(lambda: thread.saying("And rain"))
    for member in ("ann", "dan", "dan"):
        answer = await press(rain, "Back this", member=member)
    assert "2 backers" in answer.text
    await press(thread.saying("What of vans?"), "Back this")
    await until(lambda: thread.ballot)
    await thread.at_rest()

    debate = await thread.stored()
    answers = [each.text for each in debate.speeches if each.stage == "answers to the floor"]
    judge = server.model.requests[-1].prompt
    assert len(answers) == 2 and debate.speeches[-1].stage == "closing"
    assert all(text in judge for text in [*answers, "And rain", "What of vans?"])
    assert "Who pays?" not in judge
    assert [m.text for m in thread.messages if m.buttons or m.pinged] == [thread.ballot.text]
    [exported] = (await server.run("export", kind="json")).files.values()
    questions = json.loads(exported)["questions"]
    assert [each["question"] for each in questions] == [asked["cat"], asked["bob"]]
    assert answers[0] in questions[0]["answer"]

    await server.run("forget", confirm=True, by="cat")
    assert "And rain" not in (await thread.stored()).model_dump_json()


async def test_with_no_question_the_debate_goes_on(server):
    await server.run("settings", floor=1, by="mod")
    thread = await server.begin(rounds=1)
    await until(lambda: thread.ballot)
    assert thread.saying("The floor is open") and await thread.holds_each_speech_once() == 4


async def test_a_stopped_debate_takes_no_question(server):
    thread = await server.begin(rounds=1, floor=60)
    floor = await until(lambda: thread.saying("The floor is open"))
    await server.run("stop")
    answer = await server.chat.press(floor, "Put a question", form={"question": "Why?"})
    assert "not open" in answer.text
