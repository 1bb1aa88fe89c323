import asyncio
import json
import os
import pty
from pathlib import Path

import pytest

from testkit.standins.models import KEY, Fault

TOPIC = "Should cities ban cars downtown?"
HOSTILE = "Plain \x1b]0;owned\x07\x1b[2J\x9b31m [red]words[/red] &#27;[5m <b>stay</b> whole."


async def test_a_debate_is_printed_stored_and_read_back(hearhear, model):
    debate = (await hearhear("debate", TOPIC, "--json")).json
    assert (debate["topic"], debate["format"], debate["status"]) == (TOPIC, "standard", "completed")
    stages = ["opening", "rebuttal", "counter", "closing"]
    assert [(speech["stage"], speech["side"]) for speech in debate["speeches"]] == [
        (stage, side) for stage in stages for side in ("pro", "con")
    ]
    assert debate["usage"]["calls"] == model.calls == 11
    assert debate["verdict"]["winner"] in ("pro", "con", "tie")

    assert (await hearhear("verdict", "--json")).json == debate
    assert (await hearhear("export", debate["id"], "--as", "json")).json == debate
    assert [each["id"] for each in (await hearhear("history", "cars", "--json")).json] == [
        debate["id"]
    ]


@pytest.mark.slow
async def test_options_reach_the_model_and_a_missing_topic_is_asked_for(hearhear, model):
    Path("brief.txt").write_text("The café's rent\r\nhas doubled.", encoding="utf-16")
    ran = await hearhear(
        *("debate", "--rounds", "1", "--context", "@brief.txt", "--language", "Welsh"),
        *("--words", "77", "--temperature", "0.25", "--name", "pro=Mair", "--name", "con=Huw"),
        *("--model", "openai:one", "--seat-model", "con=openai:two"),
        *("--judge-model", "openai:three", "--judge-model", "openai:four", "--json"),
        typed=f"{TOPIC}\n",
    )
    assert "Topic:" in ran.err
    assert ran.json["topic"] == TOPIC
    assert [speech["speaker"] for speech in ran.json["speeches"]] == ["Mair", "Huw"] * 2
    assert {seen.model for seen in model.requests} == {"one", "two", "three", "four"}
    first = model.requests[0]
    assert first.temperature == 0.25
    assert all(part in first.prompt for part in ("The café's rent\nhas doubled.", "Welsh", "77"))


async def test_piped_output_is_plain_whatever_the_model_writes(hearhear, model):
    model.queue(HOSTILE)
    ran = await hearhear("debate", "--topic", "2*3*4 \x1b[1m= 24", "--rounds", "1")
    assert not set(ran.out + ran.err) & set("\x1b\x07\x9b")
    assert "[red]words[/red] &#27;[5m <b>stay</b> whole." in ran.out
    assert "2*3*4 [1m= 24" in ran.out
    assert "Points" in ran.out


@pytest.mark.slow
async def test_a_terminal_gets_colour_and_the_speech_as_it_is_written(hearhear, model):
    model.queue([HOSTILE, " It", " goes", " on", " for", " a", " while", " until", " the end."])
    model.duration = 2
    ours, theirs = pty.openpty()
    shown = bytearray()
    loop = asyncio.get_running_loop()
    loop.add_reader(ours, lambda: shown.extend(os.read(ours, 65536)))
    try:
        running = await hearhear.start(
            *("debate", TOPIC, "--format", "simple", "--rounds", "1"),
            terminal=theirs,
            env={"TERM": "xterm", "COLUMNS": "200", "NO_COLOR": ""},
        )
        await running.until(lambda: b"until the end." in shown)
        model.duration = 0
        assert (await running.ended()).status == 0
    finally:
        loop.remove_reader(ours)
        os.close(ours)
        os.close(theirs)
    text = shown.decode(errors="replace")
    assert "\x1b[1;36m" in text
    assert "(1 of 2)" in text
    assert "[red]words[/red]" in text
    assert "<b>stay</b>" in text
    assert not any(sequence in text for sequence in ("\x1b]", "\x1b[2J", "\x9b", "\x1b[5m"))


@pytest.mark.slow
async def test_a_played_side_waits_across_runs_for_its_speeches(hearhear, model):
    arguments = ("debate", TOPIC, "--rounds", "1", "--play", "con", "--json")
    first = await hearhear(*arguments, typed="Buses cannot carry a piano.\n")
    assert first.json["status"] == "waiting"
    assert f"hearhear resume {first.json['id']}" in first.err

    Path("closing.md").write_text("Pianos remain.\n\nVote Con.")
    debate = (await hearhear("resume", "--json", typed="@closing.md\n")).json
    assert debate["status"] == "completed"
    assert [speech["text"] for speech in debate["speeches"] if speech["side"] == "con"] == [
        "Buses cannot carry a piano.",
        "Pianos remain.\n\nVote Con.",
    ]


@pytest.mark.slow
async def test_a_failed_debate_says_why_without_the_key_and_retry_finishes_it(hearhear, model):
    model.script = lambda _: Fault("bad_key") if len(model.requests) > 2 else None
    failed = await hearhear("debate", TOPIC, "--rounds", "1", "--json", status=1)
    assert failed.json["status"] == "failed"
    assert failed.err.count(failed.json["reason"]) == 1
    assert "OPENAI_API_KEY" in failed.json["reason"]
    assert KEY not in failed.out + failed.err

    model.script = None
    assert (await hearhear("retry", "--json")).json["status"] == "completed"


@pytest.mark.slow
async def test_chat_remembers_what_was_said(hearhear, model):
    model.queue("Noted.", "Your cat is Miso.")
    ran = await hearhear("chat", typed="My cat is Miso.\n\nWho is my cat?\nquit\nUnsent\n")
    assert ran.out.split("\n\n") == ["Noted.", "Your cat is Miso.", ""]
    assert "My cat is Miso." in model.requests[-1].prompt


@pytest.mark.slow
async def test_judge_rules_on_a_transcript(hearhear, model):
    Path("held.txt").write_text("Ines: Cars choke our streets.\nOmar: Shops need their trade.\n")
    unclear = await hearhear("judge", "held.txt", status=2)
    assert "--pro" in unclear.err

    ran = await hearhear("judge", "held.txt", "--pro", "Ines", "--topic", TOPIC, "--json")
    (debate,) = map(json.loads, ran.out.splitlines())
    assert [(each["speaker"], each["side"]) for each in debate["speeches"]] == [
        ("Ines", "pro"),
        ("Omar", "con"),
    ]
    assert debate["verdict"]["justification"]
    assert model.calls == 2


@pytest.mark.slow
async def test_a_format_can_be_a_file(hearhear, pytestconfig):
    built_in = pytestconfig.rootpath / "hearhear/prompts/formats/quick.toml"
    Path("mine.toml").write_text(built_in.read_text(encoding="utf-8"), encoding="utf-8-sig")
    debate = (await hearhear("debate", TOPIC, "--format", "mine.toml", "--json")).json
    assert (debate["format"], len(debate["speeches"])) == ("mine", 4)


@pytest.mark.slow
async def test_a_note_after_the_ballot_waits_for_the_new_ruling(hearhear, model):
    await hearhear("debate", TOPIC, "--rounds", "1")
    debate = (await hearhear("note", "The", "tram", "opens", "in", "May.", "--json")).json
    assert debate["status"] == "completed"
    assert len(debate["verdict"]["earlier"]) == 1
    assert "The tram opens in May." in model.requests[-1].prompt


@pytest.mark.slow
async def test_the_longest_topic_and_context_work(hearhear, model):
    Path("long.txt").write_text("word " * 39_999 + "final")
    ran = await hearhear("debate", "t" * 1000, "--context", "@long.txt", "--rounds", "1", "--json")
    assert (len(ran.json["topic"]), len(ran.json["context"])) == (1000, 200_000)
    assert "word final" in model.requests[0].prompt


@pytest.mark.slow
async def test_the_final_code_is_saved_as_a_file(hearhear, model):
    model.script = lambda _: "Here it is.\n\n```python\ndef one():\n    return 1\n```"
    await hearhear("debate", "Return one", "--format", "code", "--rounds", "1")
    (saved,) = Path().glob("*.py")
    assert saved.read_text().strip() == "def one():\n    return 1"


@pytest.mark.slow
async def test_a_failure_in_mid_debate_is_reported_once(hearhear, model):
    model.queue(None, Fault("no_credit"))
    ran = await hearhear("debate", "Cats", "--format", "quick", status=1)
    [said] = [line for line in (ran.out + ran.err).splitlines() if "credit" in line]
    assert "hearhear resume" in said


@pytest.mark.slow
async def test_text_may_begin_as_an_option_or_a_file_does(hearhear):
    topic, short = "-5 °C is too cold for school", ["--format", "simple", "--rounds", "1"]
    debate = (await hearhear("debate", topic, "--context", "@@ada says so", *short, "--json")).json
    assert (debate["topic"], debate["context"]) == (topic, "@ada says so")


async def test_an_estimate_spends_nothing(hearhear, model):
    asked = ("debate", "Postgres or Redis?", "--format", "decision", "--estimate", "--json")
    estimate = (await hearhear(*asked, "--model", "openai:gpt-5.4")).json
    assert list(estimate) == ["calls", "input_tokens", "output_tokens", "cost"]
    assert (estimate["calls"], model.calls) == (8, 0)
    assert estimate["input_tokens"] > estimate["output_tokens"] > 1000 > estimate["cost"] > 0
