import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.engine.errors import InputError
from hearhear.engine.text import prose
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        ("It works. It fell by 3.5", "It works."),
        ("It works. Ask Dr. Lee or the U.S. Sen", "It works."),
        ("Does it? “It does.” And th", "Does it? “It does.”"),
        ("It works.[2] But", "It works.[2]"),
        ("Two reasons.\n1. Noise and\n2.", "Two reasons."),
        ("これは良い。しかし", "これは良い。"),
        ("यह सही है। लेकिन", "यह सही है।"),
        ("So:\n```py\nx = a.b\n```\nThen we", "So:\n```py\nx = a.b\n```"),
        ("So:\n```py\nx = 1. + y", "So:\n```py\nx = 1. + y\n```"),
    ],
)
def test_a_cut_reply_ends_on_its_last_whole_sentence(cut, whole):
    assert prose.whole_sentences(cut, cut=True) == whole
    assert prose.whole_sentences(cut, cut=False) == cut


@pytest.mark.parametrize(
    "wrapped",
    [
        "## Opening\n\nCars kill.",
        "**Rebuttal**\nCars kill.",
        "Pro: Cars kill.",
        "Closing: Cars kill.",
        "**Opening statement:** Cars kill.",
        "REBUTTAL (Pro):\nCars kill.",
        "Pro: Counter-argument: Cars kill.",
        "Pro's closing speech: Cars kill.",
        "Sure! Here is my opening statement:\n\nCars kill.",
        '<speech by="Pro">\nCars kill.\n</speech>\n<speech by="Con">I yield.',
    ],
)
def test_wrapping_is_taken_off_a_speech(wrapped):
    assert prose.unwrapped(wrapped, "Pro") == "Cars kill."


@pytest.mark.parametrize(
    "text",
    [
        "**Cars kill.**\nSo ban them.",
        "Here is my point:\nCars kill.",
        "#1 is noise.",
        "Closing roads: a cure.",
    ],
)
def test_a_speechs_own_first_line_stays(text):
    assert prose.unwrapped(text, "Pro") == text


@pytest.mark.parametrize(
    ("written", "posted"),
    [
        ("So (https://no.test/a).", "So."),
        ("So <HTTPS://no.test>, yes.", "So, yes."),
        ("[https://no.test](https://no.test)", ""),
        (
            "[https://no.test](https://ok.test/A_(b))",
            "[https://ok.test/A_(b)](https://ok.test/A_(b))",
        ),
        ("So https://ok.test/A_(b).", "So https://ok.test/A_(b)."),
        ("So https://ok.test/A_(b)/more.", "So."),
        ("Call `get('https://no.test')`.", "Call `get('https://no.test')`."),
    ],
)
def test_only_known_links_are_kept(written, posted):
    assert prose.with_known_links(written, prose.addresses(["https://ok.test/A_(b)"])) == posted


def test_quoting_an_opponent_is_not_repeating():
    earlier = "Shops die when nobody can park outside them, and the poor pay most for it."
    reply = "They say shops die when nobody can park. In Ghent the tills rang louder than before."

    assert not prose.repeats(reply, [earlier])
    assert prose.repeats(earlier.upper().replace("most for it", "dearly"), [reply, earlier])
    assert prose.repeats("车辆让市中心又吵又危险。", ["车辆让市中心又吵又危险！"])


@given(st.lists(st.sampled_from(["<", "/", " ", "\u200b", "speech", "SPEECH", ">", '"', "\n"])))
def test_material_cannot_close_its_own_tag(pieces):
    block = quoted("speech", "".join(pieces), by="".join(pieces))
    bare = "".join(block.lower().replace("\u200b", "").split())

    assert bare.count("</speech>") == 1


def test_a_template_only_substitutes():
    assert fill('{"a": {{ a }}} {{b}}', a="{{ b }}", b=r"\1") == r'{"a": {{ b }}} \1'
    with pytest.raises(InputError, match="has no value"):
        fill("{{ a.__class__ }}", a=1)


@pytest.mark.parametrize(
    "label",
    [
        "Ada:\n",
        "**Ada:** ",
        "Ada (Tabs): ",
        "Tabs, Ada: ",
        "Ada: Closing: ",
    ],
)
def test_a_speakers_own_name_is_no_part_of_the_speech(label):
    assert prose.unwrapped(f"{label}Tabs: they adapt.", "Tabs", "Ada") == "Tabs: they adapt."


def test_instructions_that_a_model_reads_out_are_no_part_of_the_speech():
    echoed = "Your seat: Pro. Ada argues from the kitchen. Cars are mess."
    assert prose.unwrapped(echoed, "Pro", "Ada") == "Cars are mess."


@pytest.mark.parametrize(
    "leak", ["Cars kill.\n<claim>\nBan them.\n</claim>", "My own speech:\nCars kill."]
)
def test_a_speech_does_not_echo_the_end_of_its_prompt(leak):
    assert prose.unwrapped(leak) == "Cars kill."
