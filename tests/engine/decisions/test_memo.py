import random

import pytest

from hearhear.engine.decisions.tracing import Tracer, figures_in
from hearhear.engine.state.decisions import decision_json, latest_memo
from hearhear.engine.state.options import Excerpt, Options
from tests.analyst import PROPOSAL, analyst
from tests.engine.harness import Harness, asks_for

URL = "https://chat.example/1"
SAID = Excerpt(member="m2", name="Priya", text="p99 is 40 ms at 2,000 jobs a day.", url=URL)
OPTIONS = ("PostgreSQL", "Redis", "SQS", "Kafka", "None")


async def decided(script, seats=OPTIONS[:2], **options):
    given = {"context": f"We can pay $1,200.\n\n{SAID.passage}", "excerpts": (SAID,)}
    return await Harness.held(script, format="decision", rounds=1, seats=seats, **given | options)


async def test_the_memo_is_data_and_the_last_speech():
    debate = await decided(analyst("It answers in 40 ms, costs $1,200 and saves 3 days."))
    memo, text = decision_json(debate.plan, debate.log)["memo"], debate.speeches[-1].text
    assert (memo["recommendation"], memo["confidence"]) == ("PostgreSQL", "high")
    assert [(each["text"], each["found_in"]) for each in memo["figures"]] == [
        ("40 ms", "thread"), ("$1,200", "context"), ("3 days", None), ("9,000 jobs", None),
    ]  # fmt: skip
    assert f"[40 ms]({URL})" in text and "≈3 days" in text and "| Cost |" in text
    assert latest_memo(debate.restarted().log) == latest_memo(debate.log)


@pytest.mark.parametrize("seed", range(5))
async def test_no_invented_figure_is_shown_as_traced(seed):
    """Not even one that an advocate, or the call that drew the options, said first."""
    rng = random.Random(seed)
    shapes = ["{} ms", "${}", "{}%", "{} jobs a day", "{} GB", "{}k users"]
    invented = [rng.choice(shapes).format(rng.randint(41, 999)) for _ in range(6)]
    invented += ["40%", "$40", "2,000 ms", "1,200 jobs a day", "2,000 jobs a second", "40-90 ms"]
    claim = f"We measured {', then '.join(invented)}. See [{invented[0]}]({URL})."
    write = analyst(
        claim, proposal=PROPOSAL | {"options": [f"PostgreSQL at {invented[1]}", "Redis"]}
    )
    debate = await decided(lambda request: write(request) or claim, seats=())
    figures = decision_json(debate.plan, debate.log)["memo"]["figures"]
    assert len(figures) >= len(invented) - 1 and not any(each["traced"] for each in figures)
    assert URL not in debate.speeches[-1].text


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("bias", [1, 9])
async def test_favouring_the_option_read_first_recommends_none(count, bias):
    debate = await decided(analyst(marks=lambda place, _: 1 + bias * (place == 0)), OPTIONS[:count])
    memo = latest_memo(debate.log)
    assert (memo.recommendation, memo.confidence) == (None, "close")
    assert "Too close to call" in debate.speeches[-1].text


async def test_a_lead_that_depends_on_the_order_is_a_close_call():
    def marks(place, claim):
        return 3 + 5 * (place == 0) + 2 * ("Redis" in claim)

    text = (await decided(analyst(marks=marks))).speeches[-1].text
    assert "Recommendation: Redis" in text and "It is a close call." in text


async def test_after_a_note_the_new_memo_opens_with_what_changed_and_both_are_kept():
    debate = await decided(analyst("It fits in $900."))
    await debate.note("The budget is now $900.")
    await debate.run()
    first, second = (each for each in debate.speeches if each.memo)
    assert second.text.startswith("**What changed:**") and "What changed" not in first.text
    assert "≈$900" in first.text and "≈$900" not in second.text
    asked = [each for each in debate.model.requests if asks_for(each, "would_change")]
    assert ["Vacuum it nightly." in each.turns[-1].text for each in asked] == [False, True]


async def test_a_model_that_cannot_fill_in_a_memo_writes_one_in_prose():
    debate = await decided(lambda request: "Take PostgreSQL, since the team runs it already.")
    assert debate.status == "completed" and latest_memo(debate.log) is None
    assert debate.speeches[-1].stage == "memo"


@pytest.mark.parametrize(
    ("given", "written", "found"),
    [
        ("p99 is 40ms", "40 ms", True),
        ("1200 USD", "$1,200", True),
        ("about 2k jobs a day", "2,000 jobs a day", True),
        ("three weeks", "3 weeks", True),
        ("we are 4 engineers", "4 engineers", True),
        ("we are 4 engineers", "4 servers", False),
        ("140 ms", "40 ms", False),
        ("40 ms", "40 s", False),
        ("≈40 ms", "40 ms", False),
        ("see https://example.org/40ms", "40 ms", False),
    ],
)
def test_a_figure_is_found_by_its_value_and_unit(given, written, found):
    (figure,) = figures_in(written)
    assert bool(Tracer(Options(topic="Which?", context=given)).trace(figure).found_in) is found
