import pytest

from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.log import Forfeit
from testkit.standins.scripted import prompt_of
from tests.engine.judging.debates import (
    CATALOG,
    appended,
    argument,
    favouring,
    form,
    label_of,
    ruled,
    spoken,
)


async def result(judge, **options):
    plan, log = await spoken(**options)
    return verdict(plan, appended(log, await ruled(plan, log, judge)))


@pytest.mark.parametrize(
    ("high", "strength"), [(5, None), (6, "narrow"), (7, "clear"), (8, "decisive")]
)
async def test_the_margin_says_how_clear_the_win_was(high, strength):
    assert (await result(favouring("side-con", high=high))).to_json()["strength"] == strength


async def test_a_lead_on_one_criterion_alone_is_narrow():
    def judge(request):
        ballot = form(request, favourite := label_of(request, "side-con"), high=5)
        ballot["sides"][favourite]["clarity"] = 6
        return ballot

    assert (await result(judge)).strength == "narrow"


async def test_readings_that_disagree_make_any_win_narrow():
    def judge(request):
        return form(request, "A", high=10 if label_of(request, "side-con") == "A" else 2, low=1)

    ruling = await result(judge)
    assert (ruling.winner, ruling.margin, ruling.strength) == ("con", 32, "narrow")


async def test_a_forfeit_is_decisive():
    plan, log = await spoken()
    log = appended(log, Forfeit(seat="con", cause="timeout", reason="Gone."))
    ballot = await ruled(plan, log, favouring("side-con"))
    assert verdict(plan, appended(log, ballot)).strength == "decisive"


async def test_left_unanswered_is_what_the_judges_list_shows_ignored():
    def judge(request):
        pro = label_of(request, "side-pro")
        fates = ("answered", "conceded", "ignored")
        return form(request, pro, arguments=[argument(pro, fate, 1, "", fate) for fate in fates])

    [ballot] = (await result(judge)).ballots
    assert [(each.side, each.text) for each in ballot.unanswered] == [("pro", "ignored")]


async def test_a_format_gives_its_own_criteria_and_scale(tmp_path):
    (file := tmp_path / "schools.toml").write_text(
        """
        seats = [{ id = "pro", side = "pro" }, { id = "con", side = "con" }, { id = "judge" }]
        steps = [
            { stage = "case", seats = ["pro", "con"], prompt = "stages/opening" },
            { stage = "ballot", seats = ["judge"], returns = "ballot" },
        ]
        [ballot]
        criteria = { content = "What was said.", team-work = "How it fitted together." }
        lowest = 24
        highest = 32
        low = "Hard to follow."
        middling = "Competent."
        high = "A final's standard."
        """
    )
    prompts = []

    def judge(request):
        prompts.append(prompt_of(request))
        ballot = form(request, favourite := label_of(request, "side-con"))
        for label in ballot["sides"]:
            mark = 31 if label == favourite else 28
            ballot["sides"][label] = {"strength": "Good.", "content": mark, "team-work": 28}
        return ballot

    catalog, name = CATALOG.with_file(file)
    ruling = await result(judge, catalog=catalog, format=name)
    assert ruling.ballots[0].criteria["con"] == {"content": 62, "team-work": 56}
    assert ruling.strength == "clear"
    assert "from 24 to 32" in prompts[0] and "A final's standard." in prompts[0]
