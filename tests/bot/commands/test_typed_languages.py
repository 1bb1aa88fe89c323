"""A typed line may name an option in English, or in the language that is set."""

import pytest

from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.parser import parse
from hearhear.engine.errors import InputError
from hearhear.i18n import in_language
from testkit.marked_locale import marked, marked_locale, unmarked_words

DEBATE = COMMANDS["debate"]


@pytest.fixture(scope="module")
def language(tmp_path_factory):
    with marked_locale(tmp_path_factory.mktemp("locales")) as locale:
        yield locale


@pytest.mark.parametrize("name", ["rounds", marked("rounds"), marked("Rounds")])
def test_an_option_has_both_names(language, name):
    with in_language(language):
        assert parse(DEBATE, f"Cats {name}:3") == {"topic": "Cats", "rounds": "3"}


@pytest.mark.parametrize("topic", ["辩论题目：猫比狗好", "Égalité:oui"])
def test_a_colon_in_a_topic_in_another_script_is_no_option(topic):
    assert parse(DEBATE, topic) == {"topic": topic}


def test_a_refusal_of_several_sentences_is_worded_anew_for_its_reader(language):
    with pytest.raises(InputError, match="Did you mean `rounds`") as raised:
        parse(DEBATE, "Cats roudns:3")
    with in_language(language):
        assert unmarked_words(raised.value.translated()) == set()
