import pytest

from hearhear.engine.judging.anonymiser import Anonymiser
from tests.engine.judging.debates import spoken


@pytest.mark.parametrize(
    ("name", "text", "masked"),
    [
        ("Dr. Maya Chen", "Dr. Maya Chen, or Maya, or CHEN's", "[A], or [A], or [A]'s"),
        ("Will", "Will says it will work. Willow agrees.", "[A] says it will work. Willow agrees."),
        ("maya", "Thanks, Maya, and @maya.", "Thanks, [A], and [A]."),
        ("小明", "我认为小明错了", "我认为[A]错了"),
        ("The Sceptic", "The Sceptic doubts. The end.", "[A] doubts. The end."),
        ("Cars", "Cars are loud.", "Cars are loud."),
        ("a.b(c", "So a.b(c said.", "So [A] said."),
    ],
)
async def test_names_are_masked_and_ordinary_words_are_not(name, text, masked):
    plan, log = await spoken([text], names={"pro": name})
    assert Anonymiser(plan, log).mask(text) == masked


@pytest.mark.parametrize(
    ("prose", "shown"),
    [
        ("[A] beat [B].", "Con beat Pro."),
        ("Side A beat side [B], and [Side B] knew.", "Con beat Pro, and Pro knew."),
        ("Seite A schlug Seite B.", "Con schlug Pro."),
        (
            "A argued well, but B's reply to A was better.",
            "Con argued well, but Pro's reply to Con was better.",
        ),
        ("A detailed plan helps. A ban does not.", "A detailed plan helps. A ban does not."),
        ("[A] wants plan B, an A/B test and B-roll.", "Con wants plan B, an A/B test and B-roll."),
        ("B wants vitamin A at 2°B.", "Pro wants vitamin A at 2°B."),
        ("[A]方胜过B方", "Con方胜过Pro方"),
    ],
)
async def test_labels_become_sides_however_they_are_written(prose, shown):
    plan, log = await spoken(["We need a Plan B."])
    assert Anonymiser(plan, log, turn=1).unmask(prose) == shown


async def test_countries_stay_in_the_speeches_of_a_summit():
    plan, log = await spoken(format="summit", seats=("France", "Japan"), rounds=1)
    assert Anonymiser(plan, log).mask("France thanks Japan.") == "France thanks Japan."
