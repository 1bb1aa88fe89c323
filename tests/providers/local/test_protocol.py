import pytest

from hearhear.engine.ports import Request, Turn
from hearhear.providers.local.protocol import chat_body


@pytest.mark.parametrize(
    ("text", "begin", "demonstration", "penalised"),
    [
        ("Your opponent said: No.", "Yes, because", True, True),
        ("Your opponent said: No.", "Yes, because", False, True),
        ("Your opponent said: No.", "", False, False),
        ("Write your answer again.", "", True, False),
        ("Author said: ```python\nx = 1\n```", "One problem is", True, False),
    ],
)
def test_copying_is_penalised_only_in_a_speech_that_is_begun_for_the_model(
    text, begin, demonstration, penalised
):
    body = chat_body(Request("", (Turn("user", text),), 10, begin=begin), demonstration)
    assert ("dry_multiplier" in body) == penalised


def test_turns_of_one_role_are_joined_and_a_chosen_temperature_is_kept():
    body = chat_body(Request("", (Turn("user", "A"), Turn("user", "B")), 10, temperature=0), True)
    assert (body["messages"], body["temperature"]) == ([{"role": "user", "content": "A\n\nB"}], 0)


def test_no_words_in_a_prompt_switch_thinking_on():
    text = "See a.example/think-tanks /system_override <think>"
    body = chat_body(Request(text, (Turn("user", "Go."),), 10), False)
    assert body["chat_template_kwargs"] == {"enable_thinking": False}
    assert not any(mark in str(body) for mark in ("/think", "/system_override", "<think>"))
