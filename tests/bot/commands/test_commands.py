"""Rules that hold for every command."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.validation import validated
from hearhear.engine.errors import InputError

every_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


@every_command
def test_it_fits_the_limits_of_a_slash_command(command):
    assert 0 < len(command.summary) <= 100 and len(command.parameters) < 25
    assert all(0 < len(parameter.description) <= 100 for parameter in command.parameters)
    required = [parameter.required for parameter in command.parameters]
    assert required == sorted(required, reverse=True)


@every_command
def test_all_its_text_is_bounded(command):
    texts = [each for each in command.parameters if each.type is str and not each.choices]
    assert all(parameter.max_length for parameter in texts)


@settings(max_examples=300)
@given(st.data())
def test_wrong_arguments_get_one_short_sentence_that_names_one(data):
    command = data.draw(st.sampled_from(list(COMMANDS.values())))
    names = st.sampled_from([*command.arguments.model_fields, "colour"])
    values = st.sampled_from(["", "three", "\ud800", "nan", "a\nb" * 99_999]) | st.integers()
    try:
        validated(command.arguments, data.draw(st.dictionaries(names, values, max_size=3)))
    except InputError as error:
        message = str(error)
        assert error.field in message and "\n" not in message and len(message.encode()) < 320


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ({"topic": "  "}, "`topic` is missing: give me one."),
        (
            {"topic": "x", "rounds": "three"},
            '`rounds` must be a whole number, not "three".',
        ),
        ({"topic": "x", "rounds": "0"}, "`rounds` must be at least 1, not 0."),
        ({"topic": "x", "round": "3"}, "There is no option `round`. Did you mean `rounds`?"),
        (
            {"topic": "x", "context": "x" * 200_001},
            "`context` is over the limit of 200,000 characters.",
        ),
    ],
    ids=range(5),
)
def test_the_common_mistakes_read_well(arguments, sentence):
    with pytest.raises(InputError) as raised:
        validated(COMMANDS["debate"].arguments, arguments)
    assert str(raised.value) == sentence
