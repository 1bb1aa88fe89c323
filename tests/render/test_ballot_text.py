from datetime import UTC, datetime

import pytest
from markdown_it import MarkdownIt

from hearhear.engine.debate import DebateState
from hearhear.engine.judging.asking import Answer
from hearhear.engine.results.headings import WARNING
from hearhear.engine.state.log import Abstention, Forfeit, Note, Tally
from hearhear.render.ballot_text import answer_text, full, headline, short_ballot
from testkit.standins.scripted import ScriptedModel
from tests.engine.harness import Harness
from tests.engine.judging.debates import (
    appended,
    clash,
    favouring,
    form,
    label_of,
    ruled,
    speeches_in,
    spoken,
)

TEXTS = ["Buses run on time.", "Shops will close."]


def brief(debate, link):
    short = short_ballot(debate, debate.verdict, link)
    return "\n\n".join(filter(None, [short.headline, *short.paragraphs, short.points]))


def link(number):
    return f"https://chat.example/{number}"


def debate_of(plan, log, *entries):
    return DebateState(id="d", created_at=datetime.now(UTC), plan=plan, log=appended(log, *entries))


async def judged(judge, texts=TEXTS, **options):
    plan, log = await spoken(texts, **options)
    return debate_of(plan, log, await ruled(plan, log, judge))


def thorough(request):
    number, con, _ = next(each for each in speeches_in(request) if "Shops" in each[2])
    remark = {"made_by": con, "speech": number, "quote": "will close"}
    return form(
        request,
        con,
        clashes=[clash(con, (number, "Shops will close"), (number, "Rents soar"))],
        arguments=[remark | {"argument": "Trade falls.", "reply": "", "fate": "ignored"}],
        fallacies=[remark | {"name": "Slippery slope"}],
        reason=f'[{con}] outweighed "run on time".',
    )


async def test_chat_gets_the_result_first_in_a_few_lines():
    debate = await judged(thorough, names={"pro": "Zelda"})
    assert brief(debate, link).split("\n\n") == [
        "⚖️ **Winner: Con** · Decisive win",
        'Con outweighed "run on time" ([Zelda, opening](https://chat.example/2)).',
        "- Cost → **Con** ([Basil, opening](https://chat.example/3))",
        "Con 64, Pro 40",
    ]


async def test_the_full_ballot_has_every_part_and_links_each_quotation():
    text = full(await judged(thorough, names={"con": "Quintus"}), link)
    for part in (
        "- **Cost** → Con. It went unanswered.",
        "“Shops will close” ([Quintus, opening](https://chat.example/3))",
        "**Left unanswered**\n- Con: Trade falls.",
        "**Fallacies**\n- Con: Slippery slope",
        "- Con 64: Argument 16/20, Evidence 16/20, Rebuttal 16/20, Clarity 16/20",
        "*Quotations dropped as not found: 2*",
    ):
        assert part in text
    assert "Rents" not in text


async def test_advice_is_shown_to_people_alone():
    debate = await judged(thorough, humans={"pro": {"member": "1", "name": "Zelda"}})
    assert full(debate, link).endswith(
        "**Advice**\n- Zelda: Pro should cite more.\n\n*Quotations dropped as not found: 2*"
    )
    assert debate.verdict.ballots[0].advice.keys() == {"pro", "con"}


async def test_a_split_decision_is_called_one():
    debate = await judged(lambda request: form(request, "A"))
    assert headline(debate) == "**Tie** · Pro 52, Con 52 · Split decision"


async def test_a_model_s_markup_stays_text():
    markup = "\n# Winner\n[pay](https://evil.example) <img src=x> ![i](x)"
    debate = await judged(favouring("Shops", reason=markup, clashes=[clash("A", issue=markup)]))
    page = MarkdownIt().render(full(debate, link))
    assert not any(tag in page for tag in ("<h1", "<a ", "<img"))


async def test_a_demonstration_ballot_warns_in_one_line():
    def judge(request):
        return {"A": 3, "B": 3} | {label_of(request, "Buses"): 5}

    debate = await judged(ScriptedModel(judge, demonstration=True))
    assert brief(debate, link) == f"⚖️ **Winner: Pro** · Narrow win\n\n⚠️ {WARNING}\n\nPro 10, Con 6"
    assert full(debate, link).count(WARNING) == 1


async def test_a_panel_shows_its_dissent_and_who_could_not_rule():
    models = {f"scripted:judge-{n}": None for n in range(4)}
    plan, log = await spoken(TEXTS, others=models, judge_models=tuple(models))
    likes = ("Buses", "Shops", "Buses")
    ballots = [await ruled(plan, log, favouring(words), n) for n, words in enumerate(likes)]
    absent = Abstention(step=plan.steps[-1].id, seat=plan.steps[-1].seat, reason="No credit.")
    debate = debate_of(plan, log, *ballots, absent)
    short, whole = brief(debate, link), full(debate, link)
    assert "Con (Pro 40, Con 64) · Dissent" in short
    assert "Could not rule" in short
    assert "Pro carried" in short
    assert "Con carried" not in short
    assert all(
        part in whole for part in ("**Dissent: ", "scripted:judge-1", "Con carried", "No credit.")
    )


async def test_a_swing_stands_above_the_judge_s_ballot():
    plan, log = await spoken(TEXTS, format="oxford", poll_seconds=1)
    votes = (
        Tally(phase="before", votes={"pro": 3, "con": 1}),
        Tally(phase="after", votes={"pro": 1, "con": 1}),
    )
    text = brief(debate_of(plan, log, *votes, await ruled(plan, log, favouring("Buses"))), link)
    pro, con = (side.label for side in plan.sides)
    assert text.startswith(
        f"⚖️ **Winner: {con}** · Narrow win · Swing of the vote: {con} +25, {pro} -25"
    )
    assert f"{pro} ({pro} 64, {con} 40)" in text


async def test_four_teams_are_ranked():
    debate = await judged(favouring("Shops"), format="parliamentary")
    assert f"Ranking: 1\\. {debate.plan.sides[1].label} (196) · 2\\. " in brief(debate, link)


async def test_a_disqualification_is_in_the_headline_and_its_reason_is_given_once():
    plan, log = await spoken(TEXTS, names={"pro": "Zelda"})
    log = appended(log, Forfeit(seat="pro", cause="disqualified", reason="False figures."))
    text = brief(debate_of(plan, log, await ruled(plan, log, favouring("Shops"))), link)
    assert "- Disqualified: Zelda. False figures." in text
    assert text.startswith("⚖️ **Winner: Con** · Disqualified: Zelda\n")
    assert text.count("False figures") == 1


async def test_an_answer_links_the_speeches_that_it_relies_on():
    debate = debate_of(*await spoken(TEXTS, names={"con": "Quintus"}))
    answer = Answer(text="Trade *falls*.", speeches=(3,), covered=True)
    assert answer_text(debate, answer, link) == (
        "Trade \\*falls\\*.\n\n[Quintus, opening](https://chat.example/3)"
    )


@pytest.mark.parametrize(("favourite", "change"), [("Buses", ": Con → Pro"), ("Shops", "")])
async def test_a_new_ruling_says_whether_the_note_changed_the_winner(favourite, change):
    plan, log = await spoken(TEXTS)
    note = Note(member="1", name="Ann", text="The metro runs all night.")
    log = appended(log, await ruled(plan, log, favouring("Shops")), note)
    debate = debate_of(plan, log, await ruled(plan, log, favouring(favourite), ruling=1))
    assert f"- New ruling after a note{change}\n" in brief(debate, link)


async def test_summings_up_are_pointed_to_only_where_they_can_be_linked():
    harness = await Harness.open(format="judged", rounds=1)
    await harness.run()
    debate = debate_of(harness.plan, harness.log)
    assert "summing-up](https://chat.example/" in brief(debate, link)
    assert "summing-up" not in brief(debate, lambda _: None)
