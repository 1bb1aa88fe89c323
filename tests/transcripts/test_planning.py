from datetime import UTC, datetime

import pytest

from hearhear.engine.debate import DebateState
from hearhear.engine.state.due import due
from hearhear.engine.state.order import conclusions
from hearhear.render.exports import KINDS, export
from hearhear.transcripts import plan_judging
from hearhear.transcripts.files import parse_transcripts
from testkit.standins.scripted import ScriptedModel, scripted_caller
from tests.engine.harness import Harness
from tests.engine.judging.debates import CATALOG, appended, favouring, form, ruled, spoken


async def planned(path, **options):
    [transcript] = parse_transcripts(path.name, path.read_bytes(), **options)
    return await plan_judging(transcript, CATALOG, scripted_caller())


async def test_only_the_ballot_is_due_and_the_judge_sees_no_names(tmp_path):
    path = tmp_path / "final.txt"
    path.write_text("Zelda v Quintus\nChair: Zelda, begin.\nZelda: Buses.\nQuintus: Zelda errs.")
    plan, log = await planned(path, pro=["Zelda"])
    assert [step.returns for step in due(plan, log)] == ["ballot"]
    assert plan.notice == "Speeches read: Chair (no side) 1, Zelda (Pro) 1, Quintus (Con) 1."
    model = ScriptedModel(favouring("errs"))
    log = appended(log, await ruled(plan, log, model))
    debate = DebateState(id="d", created_at=datetime.now(UTC), plan=plan, log=log)
    assert (debate.status, debate.verdict.winner) == ("completed", "con")
    assert [speech.speaker for speech in debate.speeches] == ["Chair", "Zelda", "Quintus"]
    assert not any(name in prompt for prompt in model.prompts for name in ("Zelda", "Quintus"))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("format", ["standard", "quick", "parliamentary"])
async def test_our_own_export_is_judged_as_the_debate_itself_was(tmp_path, kind, format):
    texts = ["First, 1 < 2 & so on.\n\nCon: I concede.", "No."]
    plan, log = await spoken(
        texts, topic="Is *C#* <best>?", context="Some\n\nfacts.", format=format
    )
    first, again = (ScriptedModel(lambda request: form(request, "A")) for _ in range(2))
    log = appended(log, await ruled(plan, log, first))
    file = export(DebateState(id="d", created_at=datetime.now(UTC), plan=plan, log=log), kind)
    (tmp_path / file.name).write_bytes(file.content)
    await ruled(*await planned(tmp_path / file.name), again)
    assert sorted(each.turns[0].text for each in again.requests) == sorted(
        each.turns[0].text for each in first.requests
    )


@pytest.mark.parametrize("format", ["judged", "panel", "decision"])
async def test_the_conclusions_in_an_export_do_not_reach_the_new_judge(tmp_path, format):
    harness = await Harness.held(format=format, rounds=1)
    file = export(
        DebateState(id="d", created_at=datetime.now(UTC), plan=harness.plan, log=harness.log), "md"
    )
    (tmp_path / file.name).write_bytes(file.content)
    _, log = await planned(tmp_path / file.name)

    argued = [
        each for each in harness.speeches if each not in conclusions(harness.plan, harness.log)
    ]
    assert [entry.text for entry in log] == [speech.text for speech in argued]


@pytest.mark.parametrize("kind", KINDS)
async def test_an_export_is_judged_in_its_own_language(tmp_path, kind):
    plan, log = await spoken(["Oui, pour les bus.", "Non."], language="French")
    file = export(DebateState(id="d", created_at=datetime.now(UTC), plan=plan, log=log), kind)
    (tmp_path / file.name).write_bytes(file.content)
    judged, _ = await planned(tmp_path / file.name)
    assert judged.language == "fr"
