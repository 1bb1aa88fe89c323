import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.engine.demo.claims import alternatives, claims


@pytest.mark.parametrize(
    ("topic", "pro", "con"),
    [
        ("Should cities ban cars?", "cities should ban cars", "cities should not ban cars"),
        ("should we tax sugar", "we should tax sugar", "we should not tax sugar"),
        ("Should drug use be legal?", "drug use should be legal", "drug use should not be legal"),
        ("Is a hot dog a sandwich?", "a hot dog is a sandwich", "a hot dog is not a sandwich"),
        ("THW tax meat.", "we should tax meat", "we should not tax meat"),
        ("This House would not tax meat", "we should not tax meat", "we should tax meat"),
        ("“THR the car”", "we should regret the car", "we should not regret the car"),
        ("TH, as Peru, would mine", "Peru should mine", "Peru should not mine"),
        ("Given a choice, THBT art is work", "art is work", "art is not work"),
        ("Resolved: Robots can’t be artists.", "Robots can't be artists", "Robots can be artists"),
        ("Cats beat dogs", "Cats beat dogs", "dogs beat Cats"),
        ("Is tea better than gin?", "tea is better than gin", "gin is better than tea"),
        ("THP rail to roads", "we should prefer rail to roads", "we should prefer roads to rail"),
        ("Go beats C at home", "Go beats C at home", "it is not true that Go beats C at home"),
        ("Tabs or spaces?", "I choose Tabs over spaces", "I choose spaces over Tabs"),
        ("No one should fly", "No one should fly", "it is not true that No one should fly"),
        ("Nuclear power", "I am for “Nuclear power”", "I am against “Nuclear power”"),
        (
            "Do fish feel?",
            "the answer to “Do fish feel?” is yes",
            "the answer to “Do fish feel?” is no",
        ),
    ],
)
def test_topic_becomes_two_plain_claims(topic, pro, con):
    assert claims(topic) == (pro, con)


WORDS = st.sampled_from(["Should", "THW", "TH", "is", "not", "we", "be", "can't", "?", '"', "that"])


@given(st.lists(WORDS | st.text(min_size=1), min_size=1).map(" ".join))
def test_any_topic_gives_two_different_claims(topic):
    pro, con = claims(topic)
    assert pro != con


def test_a_sentence_is_no_choice_between_two_things():
    assert alternatives("Roe vs Wade was wrong") == ()
