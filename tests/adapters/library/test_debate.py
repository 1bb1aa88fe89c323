import asyncio
import json
import subprocess
import sys
import threading
import time

import pytest

import hearhear
from hearhear import Debate, InputError, ModelError, Narration, Partial, Speech, Verdict
from testkit.standins.models import ModelStandin
from testkit.standins.replies import default_reply

TOPIC = "Should libraries lend tools?"


def model(messages, schema=None):
    return default_reply(json.dumps(messages), schema, 200, 1000)


def counting(function=model):
    def counted(messages, schema=None):
        counted.calls.append(messages)
        return function(messages, schema)

    counted.calls = []
    return counted


def python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=100
    ).stdout


def test_importing_the_package_imports_nothing_else():
    code = "import sys; old = {*sys.modules}; import hearhear; print({*sys.modules} - old)"
    assert python(code).strip() == "{'hearhear'}"


def test_every_public_name_resolves_and_no_other():
    assert [getattr(hearhear, name).__name__ for name in dir(hearhear)] == hearhear.__all__
    assert not hasattr(hearhear, "Options")


async def test_three_lines_hold_a_debate_with_no_database_or_chat_sdk(monkeypatch, tmp_path):
    code = """
from hearhear import Debate
debate = Debate("Tea or coffee?").run()
print(len(debate.speeches), debate.verdict.winner in ("pro", "con", "tie"))
import sys
print({"discord", "slack_bolt", "slack_sdk", "aiosqlite", "fastapi"} & {*sys.modules})
"""
    async with ModelStandin() as standin:
        for name, value in standin.env.items():
            monkeypatch.setenv(name, value)
        assert (await asyncio.to_thread(python, code)).splitlines() == ["8 True", "set()"]
    assert standin.calls == 11
    assert list(tmp_path.iterdir()) == []


def test_a_speech_arrives_while_the_next_is_still_unwritten():
    heard = threading.Event()

    def patient(messages, schema=None):
        assert len(own.calls) <= 2 or heard.wait(30)
        return model(messages, schema)

    own = counting(patient)
    sides = []
    for speech in Debate(TOPIC, format="quick", model=own):
        sides.append(speech.side)
        heard.set()
    assert sides == ["pro", "con", "pro", "con"]


async def test_plain_iteration_works_inside_a_running_loop_as_in_a_notebook():
    debate = Debate(TOPIC, rounds=1, model=model)
    assert [speech.stage for speech in debate] == ["opening", "opening", "closing", "closing"]
    assert debate._repr_markdown_().startswith(f"# {TOPIC}")


async def test_events_show_text_as_it_is_written_then_the_speech_then_the_verdict():
    seen = asyncio.Event()

    async def streaming(messages, schema=None):
        reply = model(messages, schema)
        yield reply[:60]
        if schema is None:
            await seen.wait()
        yield reply[60:]

    events = []
    async for event in Debate(TOPIC, format="quick", model=streaming).events():
        events.append(event)
        if isinstance(event, Partial):
            seen.set()
    first = next(event for event in events if isinstance(event, Speech))
    assert [type(event) for event in (*events[:2], events[-1])] == [Narration, Partial, Verdict]
    assert events[1].speaker == first.speaker
    assert first.text.startswith(events[1].text) and first.text != events[1].text


async def as_coroutine(messages, schema=None):
    return model(messages, schema)


def as_generator(messages, schema=None):
    yield from model(messages, schema).partition(" ")


@pytest.mark.parametrize("function", [as_coroutine, as_generator])
async def test_any_kind_of_function_gives_the_same_speeches(function):
    debate = await Debate(TOPIC, format="quick", model=function).run_async()
    plain = await Debate(TOPIC, format="quick", model=model).run_async()
    assert [each.text for each in debate.speeches] == [each.text for each in plain.speeches]
    assert debate.speeches[0].model == f"python:{function.__name__}"


def test_a_function_of_the_messages_alone_is_told_the_schema_in_them():
    def simple(messages):
        assert [message["role"] for message in messages] == ["system", "user"]
        _, asked, schema = messages[-1]["content"].rpartition("JSON Schema:\n")
        return model(messages, json.loads(schema) if asked else None)

    assert Debate(TOPIC, format="quick", model=simple).run().verdict.ballots


def test_added_debaters_speak_and_added_judges_rule_each_on_its_own_model():
    theirs, hers = counting(), counting()
    debate = Debate(TOPIC, format="judged", rounds=1, model=theirs)
    debate.add_debater("Noor", "con", voice="A locksmith.", model=hers).add_judge("Ivo").run()
    assert {each.side for each in debate.speeches if each.speaker == "Noor"} == {"con"}
    assert len(hers.calls) == 1 and "A locksmith." in json.dumps(hers.calls)
    assert "Ivo" in {speech.speaker for speech in debate.speeches}
    with pytest.raises(InputError, match="has started"):
        debate.add_judge("Late")


def test_a_failed_debate_goes_on_without_paying_for_a_speech_twice():
    def flaky(messages, schema=None):
        if len(own.calls) == 4:
            raise ConnectionError("unplugged")
        return model(messages, schema)

    own = counting(flaky)
    debate = Debate(TOPIC, format="quick", model=own)
    with pytest.raises(ModelError, match="unplugged"):
        debate.run()
    assert len(debate.speeches) == 2
    assert len(debate.run().speeches) == 4
    assert list(debate) == debate.speeches
    assert len(own.calls) == 1 + 4 + 2 + 1


def test_leaving_the_loop_cancels_the_call_in_flight():
    cancelled = []

    async def endless(messages, schema=None):
        if not debate.speeches:
            return model(messages, schema)
        cancelled.append(False)
        try:
            await asyncio.Future()
        finally:
            cancelled.append(True)

    debate = Debate(TOPIC, format="quick", model=endless)
    for _ in debate:
        while not cancelled:
            time.sleep(0.01)
        break
    assert cancelled == [False, True]
    assert "hearhear" not in [thread.name for thread in threading.enumerate()]


def test_a_function_that_returns_no_text_is_named():
    def forgetful(messages):
        return None

    with pytest.raises(ModelError, match="python:forgetful must return text"):
        Debate(TOPIC, model=forgetful).run()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("topic", " "),
        ("rounds", 0),
        ("rounds", "three"),
        ("judge_models", "openai"),
        ("judge_models", None),
        ("seats", "a"),
        ("format", None),
        ("names", {"pro": ""}),
    ],
)
def test_wrong_options_are_refused_at_once_by_name(field, value):
    with pytest.raises(InputError, match=field) as refusal:
        Debate(**{"topic": TOPIC, field: value})
    assert refusal.value.field == field
