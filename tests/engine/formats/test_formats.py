"""Every built-in format, end to end: who speaks when, and what each seat may and may not see."""

import asyncio
import os
import random
import re
from itertools import count, pairwise
from pathlib import Path

import pytest

import hearhear.engine
from hearhear.engine.planning.step_graph import count_calls
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.due import due
from hearhear.engine.state.log import PRIVATE
from hearhear.engine.state.order import conclusions, running_order
from testkit.standins.scripted import ScriptedModel, prompt_of
from tests.engine.harness import CATALOG, Harness, asks_for, seat_of, unframed, well_behaved

# At two rounds. Seats joined by + write at the same time.
SPEAKS = {
    "standard": "pro+con pro+con pro+con",
    "quick": "pro con pro con",
    "simple": "pro con pro con",
    "judged": "pro con pro con expert+fallacies",
    "panel": "pro con expert observer pro con expert observer verdict",
    "summit": "united-states+china+france united-states+china+france judge",
    "refine": "author critic author critic author critic editor",
    "code": "author critic author critic author critic editor",
    "decision": "tram+bus tram+bus analyst",
    "oxford": "pro+con pro+con pro+con",
    "lincoln-douglas": "pro con pro con pro con pro con pro",
    "public-forum": "pro-1 con-1 pro-1 con-1 con-1 pro-1 pro-2 con-2 pro-2 con-2 con-2 pro-2 "
    "pro-1 con-1 pro-2 con-1 con-2 pro-1 pro-2 con-2",
    "world-schools": "pro-1 con-1 pro-2 con-2 pro-3 con-3 con-1 pro-1",
    "parliamentary": "pm lo dpm dlo mg mo gw ow",
}
# The calls at two rounds, and the longest chain of them in which each needs the one before.
CALLS = {
    "standard": (8, 4),
    "quick": (6, 5),
    "simple": (4, 4),
    "judged": (14, 6),
    "panel": (9, 9),
    "summit": (24, 9),
    "refine": (7, 7),
    "code": (7, 7),
    "decision": (7, 4),
    "oxford": (8, 4),
    "lincoln-douglas": (11, 10),
    "public-forum": (22, 21),
    "world-schools": (10, 9),
    "parliamentary": (12, 9),
}
every_format = pytest.mark.parametrize("format", SPEAKS)


def marked():
    """A script whose every speech and strategy has a mark of its own, and the prompt of each."""
    numbers, prompts = count(), {}

    def script(request):
        mark = f"mark{next(numbers)}x"
        prompts[mark] = prompt_of(request)
        if asks_for(request, "open_questions"):
            lists = ("criteria", "risks", "would_change", "open_questions")
            return {"changes": "", "reason": mark} | {name: [] for name in lists}
        if asks_for(request, "reading"):
            (others,) = request.schema["$defs"].values()
            ties = dict.fromkeys(others["properties"], "rival")
            return {"reading": mark, "relationships": ties, "plan": "Hold."}
        return well_behaved(request) if request.schema else f"I say {mark}."

    return script, prompts


def marks(text):
    return re.findall(r"mark\d+x", text)


def jittery(seed):
    chance = random.Random(seed)

    async def script(request):
        for _ in range(chance.randrange(40)):
            await asyncio.sleep(0)
        return well_behaved(request)

    return script


async def call_times(**options):
    """Answer all the calls in flight at once, whenever the debate can do nothing else."""
    waiting = []

    async def script(request):
        waiting.append(asyncio.Event())
        await waiting[-1].wait()
        return well_behaved(request)

    harness = await Harness.open(script, **options)
    running, times = asyncio.create_task(harness.run()), 0
    while not running.done():
        for _ in range(300):
            await asyncio.sleep(0)
        times += bool(waiting)
        while waiting:
            waiting.pop().set()
    assert harness.status == "completed"
    assert harness.model.calls == count_calls(harness.plan.steps, len(harness.plan.sides))
    return len(harness.model.requests), times


def test_the_tables_here_cover_every_built_in_format():
    assert {format.name for format in CATALOG.formats()} == set(SPEAKS) == set(CALLS)


def test_the_engine_never_names_a_format():
    quoted_name = re.compile(
        rf"""(?:format|\.name)\s*(?:==|!=|in)\s*[(\[{{]?["']({"|".join(SPEAKS)})"""
    )
    for path in Path(hearhear.engine.__file__).parent.rglob("*.py"):
        assert not quoted_name.search(path.read_text(encoding="utf-8")), path


@every_format
async def test_seats_speak_in_order_and_see_only_what_came_before(format):
    script, prompts = marked()
    harness = await Harness.held(script, format=format, rounds=2)

    groups = [group.split("+") for group in SPEAKS[format].split()]
    assert harness.status == "completed"
    assert [speech.seat for speech in harness.speeches] == [seat for g in groups for seat in g]
    speeches, earlier = iter(harness.speeches), []
    for group in groups:
        given = [marks(next(speeches).text)[0] for _ in group]
        for seat, mark in zip(group, given, strict=True):
            heard = marks("".join(re.findall(r"(?s)<speech .*?</speech>", prompts[mark])))
            assert heard == (earlier[-3:] if format == "summit" and seat != "judge" else earlier)
        earlier += given


@every_format
async def test_a_format_takes_no_longer_than_its_longest_chain_of_calls(format):
    assert await call_times(format=format, rounds=2) == CALLS[format]


async def test_three_standard_rounds_are_ten_calls_in_five_call_times_after_the_framing():
    assert await call_times(rounds=3) == (10, 5)


@every_format
async def test_a_debate_resumes_from_every_prefix_of_its_log(format):
    options = {"rounds": 2, "fact_check": format == "quick", "generate_names": format == "simple"}
    whole = await Harness.held(jittery(format), format=format, **options)

    for stored in range(len(whole.log) + 1):
        resumed = whole.restarted(stored)
        whole.model.clear()
        await resumed.run()

        assert resumed.status == "completed"
        assert resumed.log[:stored] == whole.log[:stored]
        assert [(e.kind, e.step) for e in resumed.shown] == [(e.kind, e.step) for e in whole.shown]
        assert whole.model.calls == sum(entry.usage.calls for entry in whole.log[stored:])


@every_format
async def test_the_running_order_only_grows_however_the_calls_finish(format):
    harness = await Harness.held(jittery(format), format=format, rounds=2, fact_check=True)

    orders = [running_order(harness.plan, harness.log[:n]) for n in range(len(harness.log) + 1)]
    for before, after in pairwise(orders):
        assert after[: len(before)] == before
    assert {e.number for e in orders[-1]} == {
        e.number for e in harness.log if e.kind not in PRIVATE
    }
    assert due(harness.plan, harness.log) == ()


@every_format
async def test_no_seat_is_told_another_seats_name(format):
    harness = await Harness.held(well_behaved, format=format, rounds=1)

    names = {seat.persona.name for seat in harness.plan.seats if seat.persona.name != seat.title}
    for request in harness.model.requests:
        told = [name for name in names if re.search(rf"\b{name}\b", prompt_of(request))]
        assert [n for n in told if f"Your persona: {n}." not in request.turns[-1].text] == []


@pytest.mark.parametrize(
    ("rounds", "stages"),
    [
        (1, "opening closing"),
        (3, "opening rebuttal counter closing"),
        (6, "opening rebuttal counter rebuttal counter rebuttal closing"),
    ],
)
async def test_standard_rounds_alternate_rebuttal_and_counter(rounds, stages):
    harness = await Harness.held(rounds=rounds)

    assert harness.turns == [(seat, stage) for stage in stages.split() for seat in ("pro", "con")]
    assert [harness.shown[0].kind, harness.shown[-1].kind] == ["announcement", "ballot"]


async def test_most_of_a_long_debates_prompts_are_a_prefix_already_sent():
    harness = await Harness.held(ScriptedModel(characters=900), rounds=10, judge=False)

    sent, new = [""], 0
    for prompt in harness.model.prompts:
        shared = (os.path.commonprefix([prompt, old]) for old in sent)  # noqa: RUF071
        new += len(prompt) - max(map(len, shared))
        sent.append(prompt)
    assert len(sent) == 23
    assert new / sum(map(len, sent)) <= 0.15


async def test_listening_judges_score_every_speech_and_see_none_after_it():
    def script(request):
        if asks_for(request, "score"):
            return {"reason": "Sound.", "score": 80 if seat_of(request) == "Expert" else 20}
        return "Transport economics" if "field of expertise" in request.turns[-1].text else None

    harness = await Harness.held(unframed(script), format="judged", rounds=2, mean="geometric")

    assert [e.kind for e in harness.shown[1:13]] == ["speech", "score", "score"] * 4
    assert [e.scores for e in harness.shown[2:4]] == [{"pro": 80}, {"pro": 20}]
    expert = harness.prompts("Your seat: Expert", "Score the latest")
    assert sorted(prompt.count("<speech ") for prompt in expert) == [1, 2, 3, 4]
    told_field = {
        seat_of(r) for r in harness.model.requests if "Transport economics" in prompt_of(r)
    }
    assert told_field == {"Expert"}
    assert verdict(harness.plan, harness.log).winner == "con"


async def test_a_listening_judge_is_blind_to_names_and_cannot_invent_a_quotation():
    def script(request):
        if asks_for(request, "score"):
            return {"reason": 'It said "cars are lovely".', "score": 50}
        if seat_of(request) in ("Pro", "Con"):
            return "As Ada, I object."
        return 'It said "cars are lovely".'

    harness = await Harness.held(script, format="judged", rounds=1)

    assert not any("Ada" in prompt for prompt in harness.prompts("You are a judge"))
    assert "lovely" not in repr(harness.shown) + repr(harness.previews)


async def test_debaters_and_judges_can_be_added():
    extra = [
        {"role": "debater", "name": "Zed", "side": "con"},
        {"role": "judge", "name": "Yara", "voice": "Cares only about children."},
    ]
    harness = await Harness.held(format="judged", rounds=1, extra_seats=extra)

    assert [s.speaker for s in harness.speeches] == [
        "Ada",
        "Basil",
        "Zed",
        "Imani",
        "Kaveh",
        "Yara",
    ]
    assert len(harness.entries("score")) == 9
    assert len(harness.prompts("Score the latest", "Cares only about children")) == 3


async def test_a_panels_lead_concludes_again_from_notes_and_never_from_its_own_words():
    harness = await Harness.held(format="panel", rounds=1)
    (first,) = conclusions(harness.plan, harness.log)
    await harness.note("The bridge closes in May.")
    await harness.run()

    prompt = harness.prompts("panel's verdict")[-1]
    assert "The bridge closes in May." in prompt
    assert first.text not in prompt
    assert all(speech.text in prompt for speech in harness.speeches[:4])
    assert conclusions(harness.plan, harness.log) == harness.speeches[-1:] != [first]


async def test_a_delegate_recalls_its_own_latest_strategy_and_nobody_elses():
    script, prompts = marked()
    harness = await Harness.held(script, format="summit", rounds=3)

    memos = [memo for memo in harness.entries("memo") if memo.stage == "strategy"]
    secrets = {marks(memo.text)[0]: memo for memo in memos}
    assert len(secrets) == 9
    assert not secrets.keys() & set(marks(repr(harness.shown)))
    for speech in harness.speeches:
        fitted = [secrets[m] for m in marks(prompts[marks(speech.text)[0]]) if m in secrets]
        own = [m for m in memos if m.seat == speech.seat and m.number < speech.number]
        assert fitted == own[-1:]
    assert not any("<memory of" in prompt for prompt in harness.prompts("Score each"))
    assert "China: rival; France: rival" in memos[0].text + memos[1].text + memos[2].text


async def test_a_summits_calls_grow_in_step_with_its_countries():
    countries = ("US", "CN", "FR", "DE", "IN", "BR", "NG", "JP", "MX")
    calls = []
    for n in (3, 6, 9):
        harness = await Harness.held(well_behaved, format="summit", rounds=2, seats=countries[:n])
        calls.append(len(harness.model.requests))
        assert [len(score.scores) for score in harness.entries("score")] == [n, n]
    assert calls == [24, 45, 66]


async def test_the_summits_judge_reads_another_country_first_each_round():
    harness = await Harness.held(well_behaved, format="summit", rounds=3)

    firsts = [
        re.search('<speech by="(.*?)"', prompt)[1] for prompt in harness.prompts("Score each")
    ]
    assert firsts == ["United States", "China", "France"]


async def test_a_summit_closes_on_the_ranking_that_its_scores_give():
    def script(request):
        if asks_for(request, "scores"):
            return {"reason": "So.", "scores": {"united-states": 40, "china": 60, "france": 90}}
        return well_behaved(request)

    harness = await Harness.held(script, format="summit", rounds=2)

    assert "France: 90\nChina: 60\nUnited States: 40" in harness.prompts("Close the summit")[0]
    assert verdict(harness.plan, harness.log).ranks == {"france": 1, "china": 2, "united-states": 3}


async def test_the_final_code_comes_as_a_file_and_is_never_run(tmp_path):
    code = f"def f(x: List<int>):\n    open({str(tmp_path / 'ran')!r}, 'w')\n\tf([1])  # https://x.io\n"
    harness = await Harness.held(
        lambda _: f"```python\n{code}```\n\nUse it:\n```\nf(1)\n```", format="code"
    )

    assert [speech.attachment for speech in harness.speeches[:-1]] == [None] * 4
    attachment = harness.speeches[-1].attachment
    assert (attachment.name, attachment.text) == ("solution.py", code)
    assert code in harness.model.prompts[-1]
    assert not (tmp_path / "ran").exists()


async def test_lincoln_douglas_words_follow_the_real_minutes():
    harness = await Harness.open(format="lincoln-douglas", words=600)

    a, q1, a1, n, q2, a2, *rest = (s.words for s in harness.plan.steps if s.returns == "speech")
    assert [a, q1 + a1, n, q2 + a2, *rest] == [600, 300, 700, 300, 400, 600, 300]


async def test_parliamentary_teams_of_two_are_ranked():
    harness = await Harness.held(format="parliamentary")

    assert [s.side for s in harness.speeches] == ["og", "oo", "og", "oo", "cg", "co", "cg", "co"]
    assert len({speech.speaker for speech in harness.speeches}) == 8
    assert set(verdict(harness.plan, harness.log).ranks) == {"og", "oo", "cg", "co"}


async def test_a_listening_judge_reads_no_name_in_the_context_or_a_note():
    options = {"names": {"pro": "Zelda"}, "context": "Zelda is a professor."}
    harness = await Harness.open(format="judged", rounds=1, **options)
    await harness.note("Zelda has it right.")
    await harness.run()

    judged = [prompt for prompt in harness.model.prompts if "Your seat: Pro." not in prompt]
    assert sum("Zelda" in prompt for prompt in judged) == 1  # Con is no judge.


async def test_a_judge_sums_up_knowing_its_score_of_the_last_speech():
    def script(request):
        if asks_for(request, "score"):
            return {"reason": "So.", "score": 20 if "by Con" in request.turns[-1].text else 80}
        return None

    harness = await Harness.held(script, format="judged", rounds=1)

    assert ["\n50 (0 is against" in prompt for prompt in harness.prompts("Sum up")] == [True, True]
