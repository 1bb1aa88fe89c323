import pytest

from hearhear.engine.debate import DebateState
from hearhear.engine.state.log import Check, Score
from hearhear.render.narration import narrate
from tests.engine.judging.debates import appended, spoken


async def told(entry):
    plan, log = await spoken(format="judged", rounds=1)
    log = appended(log, entry)
    return narrate(DebateState(id="d", created_at=entry.at, plan=plan, log=log), log[-1])


@pytest.mark.parametrize(
    ("mark", "leans"), [(44, "leaning Con"), (50, "even"), (70, "leaning Pro")]
)
async def test_a_leaning_is_told_as_a_direction_and_not_as_a_grade(mark, leans):
    score = Score(seat="expert", round=1, scores={"con": mark}, scale="leaning")
    assert f"Basil's speech **{mark}**, {leans}." in await told(score)


@pytest.mark.parametrize(("check", "repeated"), [("facts", True), ("protocol", False)])
async def test_a_false_claim_is_named_and_an_insult_is_not(check, repeated):
    failed = Check(check=check, seat="pro", stage="argument", outcome="failed", reason="The words")
    assert ("The words" in await told(failed)) == repeated
