import pytest

from hearhear.engine.errors import InputError
from hearhear.engine.judging.asking import answer
from hearhear.engine.state.log import Draft
from testkit.standins.scripted import ScriptedModel, scripted_caller
from tests.engine.judging.debates import appended, clash, favouring, ruled, spoken

TEXTS = ["Buses run on time.", "Shops will close."]


async def asked(plan, log, question="What about shops?", **reply):
    model = ScriptedModel(lambda _: {"covered": True, "speeches": [], "answer": "So."} | reply)
    return await answer(plan, log, question, scripted_caller(model)), model.prompts[0]


async def test_an_answer_names_real_speeches_and_holds_no_invented_quotation():
    text = '[B] said "shops will close" and "rents will soar".'
    given, _ = await asked(*await spoken(TEXTS), speeches=[1, 1, 99, 0, -1], answer=text)
    assert given.text == 'Con said "Shops will close" and […].'
    assert (given.speeches, given.dropped_quotations) == ((2, 3), 1)


async def test_an_answer_says_when_the_debate_did_not_cover_the_question():
    given, _ = await asked(*await spoken(), covered=False, speeches=[1], answer="")
    assert (given.text, given.speeches) == ("The debate did not cover this.", ())


async def test_the_judge_can_explain_its_result_and_knows_a_speaker_by_label():
    plan, log = await spoken(names={"pro": "Zelda"})
    log = appended(log, await ruled(plan, log, favouring("side-con")))
    _, prompt = await asked(plan, log, "Why did Zelda lose?")
    assert "Why did [A] lose?" in prompt
    assert '<standings winner="B">\nCon carried the debate.' in prompt


async def test_what_the_audience_has_not_seen_is_not_drawn_on():
    plan, log = await spoken([*TEXTS, "Not yet written.", "Held back."])
    _, prompt = await asked(plan, appended(log[:3], log[4], Draft(seat="pro", text="A draft.")))
    assert "Shops will close." in prompt
    assert "Held back." not in prompt
    assert "A draft." not in prompt


async def test_a_format_with_no_sides_and_no_judge_can_be_asked():
    plan, log = await spoken(format="refine")
    given, _ = await asked(plan, log, answer="[N1] drafted it.")
    assert given.text == f"{log[1].speaker} drafted it."


async def test_a_question_before_any_speech_costs_no_call():
    plan, log = await spoken()
    model = ScriptedModel()
    with pytest.raises(InputError, match="Nobody has spoken"):
        await answer(plan, log[:1], "Who leads?", scripted_caller(model))
    assert not model.requests


async def test_the_judge_can_explain_its_clashes_marks_and_advice():
    plan, log = await spoken(names={"pro": "Zelda"})
    judge = favouring("side-con", clashes=[clash("tie", issue="Trade", why="Zelda came late.")])
    _, prompt = await asked(plan, appended(log, await ruled(plan, log, judge)), "Why only 10?")
    assert "Clash: Trade. Taken by: tie. [A] came late." in prompt
    assert "[A] has 40 points: argument 10/20, evidence 10/20" in prompt
    assert "Advice to [B]: Con should cite more." in prompt


async def test_a_question_in_french_that_was_not_covered_gets_no_english():
    text = "Le débat n'a pas abordé cette question. Il a porté sur les bus et les commerces."
    given, _ = await asked(*await spoken(), "Et les vélos ?", covered=False, answer=text)
    assert (given.text, given.covered) == (text, False)
