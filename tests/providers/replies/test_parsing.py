import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from hearhear.providers.replies.parsing import read_prose, read_shape
from tests.providers.samples import MARK, Mark

PLAIN = json.dumps(MARK)
WHY = MARK["why"]


def read(reply, shape=Mark, **options):
    try:
        return read_shape(reply, shape, shape.model_json_schema(), **options).model_dump()
    except ValueError:
        return None


def with_points(written):
    return PLAIN.replace("64", written)


@pytest.mark.parametrize(
    "reply",
    [
        PLAIN,
        f"\ufeff{PLAIN}\r\n",
        f"```JSON\n{PLAIN}\n```",
        f"~~~\n{PLAIN}\n~~~",
        f"My mark {{as asked}} follows: {PLAIN} That's all :-}}",
        f'In the form {{"side": "pro or con"}}, it is {PLAIN}',
        f'In the form {{"side": ..., "points": ...}}, it is {PLAIN}',
        f"{PLAIN}\nOnce more:\n{PLAIN}",
        f"[{PLAIN}]",
        f'{{"mark": {PLAIN}}}',
        json.dumps(PLAIN),
        f"<THINKING>{with_points('12')}</THINKING>{PLAIN}",
        f"So {with_points('12')}? No.</think>{PLAIN}",
        f"{{“side”: “con”, “points”: 64, “why”: “{WHY}”}}",
        f"{{„side“: „con“, „points“: 64, „why“: „{WHY}“}}",
        f"{{‘side’: ‘con’, ‘points’: 64, ‘why’: ‘{WHY}’}}",
        PLAIN.replace('."}', ".”}"),
        PLAIN.replace('"con"', '"con”'),
        PLAIN.replace('"side"', '"side”'),
        f"[THINK]{with_points('12')}[/THINK]<response>{PLAIN}</response>",
        str(MARK),
        f'{{side: con, points: 64, why: "{WHY}"}}',
        f'{{"side": "con"\n"points": 64\n"why": "{WHY}"}}',
        f'{{"side": "con", // surely\n"points": 64, /* high */ "why": "{WHY}",\n}}',
        PLAIN[:-1],
        f"```json\n{PLAIN[:-1]}\n```",
        PLAIN + "}",
        PLAIN.replace('"con"', '" **Con.** "'),
        PLAIN.replace('"side"', '"Side"'),
        PLAIN.replace("{", '{"sure": True, "notes": [1, {"a": None},], '),
        *map(with_points, ['"64"', "64.0", '"_64_"', "**64**", '"64 / 100"', "64/100", '"64%"']),
        *map(with_points, ['"**64**/100"', '"64 out of 100"', '"64 points"', '"６４"']),
    ],
)
def test_a_fault_of_form_is_forgiven(reply):
    assert read(reply) == MARK


@pytest.mark.parametrize(
    ("written", "why"),
    [
        ('"Con’s “rents” stood."', "Con’s “rents” stood."),
        ("“Con’s “rents” stood.”", "Con’s “rents” stood."),
        ('"Con said “no”, then: „ja“.”', "Con said “no”, then: „ja“."),
        ('"Con said “no”, verdict: weak."', "Con said “no”, verdict: weak."),
        ('"A 12” pizza: too small."', "A 12” pizza: too small."),
        ('"Con said "no", and won."', 'Con said "no", and won.'),
        ("'Con's point, the tenants', stood.'", "Con's point, the tenants', stood."),
        ('"One.\n\tTwo."', "One.\n\tTwo."),
        ('"See https://example.org/a // b"', "See https://example.org/a // b"),
        ('"```py\\nx = {1: 2}\\n```"', "```py\nx = {1: 2}\n```"),
        ('"Con\\\'s \\d+ and \\u00e9 \\ud83d\\ude42"', "Con's \\d+ and é 🙂"),
        ('"Half \\ud83d\\u0000."', "Half ."),
    ],
)
@pytest.mark.parametrize("ending", ["}", ",}", ""])
def test_what_is_inside_a_value_is_kept(written, why, ending):
    assert read(f'{{"side": "con", "points": 64, "why": {written}{ending}') == MARK | {"why": why}


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", "<think>Hm.</think>{}"])
@pytest.mark.parametrize("why", ["Pro wrote </think> to me.", "Pro wrote <think> to me."])
def test_a_reasoning_tag_that_a_value_quotes_is_text(why, wrapping):
    assert read(wrapping.format(json.dumps(MARK | {"why": why}))) == MARK | {"why": why}


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot mark this.",
        "{}",
        json.dumps(Mark.model_json_schema()),
        f"<think>Say {PLAIN} or",
        f"<think>{PLAIN}</think>",
        f"{PLAIN} On reflection: {with_points('30')}",
        f"{PLAIN} On reflection: {with_points('30')[:28]}",
        PLAIN.replace("{", '{"side": "pro", '),
        PLAIN.replace("{", '{"Side": "pro", '),
        PLAIN.replace('"con"', '"pro or con"'),
        PLAIN.replace(f'"{WHY}"', ""),
        PLAIN.replace(f'"{WHY}"', "..."),
        '{"side": "con", "why": "So.", "points": 6',
        '{"side": "con", "points": 64, "why": "Con said "no',
        '{"a":' * 5000,
        PLAIN.replace(f'"{WHY}"', "[" * 600 + "]" * 600),
        *map(with_points, ["101", "-1", "6.4", "true", "null", "NaN", "1e999", "", "6 4", "6,4"]),
        *map(with_points, ['"6/10"', '"60-70"', '"high"', '""', '"about 64"', "[64]", '".5"']),
    ],
)
def test_a_missing_or_doubtful_value_is_never_made_up(reply):
    assert read(reply) is None


class Card(BaseModel):
    marks: list[Mark] = []
    best_side: Mark | None = None
    weight: float = Field(1, le=10)


CARD = {"marks": [MARK, MARK], "best_side": MARK, "weight": 7.25}


def test_nested_values_are_forgiven_in_the_same_way():
    loose = "{'side': 'CON', 'points': '64/100', 'why': '" + WHY + "',}"
    reply = f"{{marks: [{loose}, {loose},], 'Best Side': {loose}, weight: '7.25/10'}}"
    assert read(reply, Card) == CARD


@pytest.mark.parametrize("reply", ["{}", '{"error": "no"}', '{"type": "object", "title": "Card"}'])
def test_a_shape_with_defaults_is_not_read_from_nothing(reply):
    assert read(reply, Card) is None


@pytest.mark.parametrize("indent", [None, 2])
def test_no_beginning_of_a_reply_that_was_cut_is_accepted(indent):
    whole = json.dumps(CARD, indent=indent)
    assert [n for n in range(len(whole) + 1) if read(whole[:n], Card, cut=True)] == [len(whole)]


def test_no_beginning_of_a_reply_gives_other_values_than_the_whole():
    whole = json.dumps({"why": WHY, "side": "con", "points": 64}, indent=1)
    assert all(read(whole[:n]) in (None, MARK) for n in range(len(whole)))


@given(st.text().filter(lambda why: "\0" not in why), st.booleans())
def test_any_text_in_a_value_survives(why, escaped):
    reply = json.dumps(MARK | {"why": why}, ensure_ascii=escaped)
    assert read(f"Here:\n```json\n{reply}\n```") == MARK | {"why": why}


@given(st.lists(st.sampled_from([*"{}[]:,\"'“”\\ \n/*7", "side", "pro", "null"])).map("".join))
def test_noise_is_refused_with_a_reason(noise):
    with pytest.raises(ValueError, match=r"\w+ \w+"):
        read_shape(noise, Mark, Mark.model_json_schema())


def test_prose_is_made_fit_to_store():
    assert read_prose("\n A\0 \ud83d speech. ") == "A  speech."
