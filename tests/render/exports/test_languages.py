"""Exports are in their debate's language, and are read back in any."""

import json
import re
from dataclasses import replace

import pytest

from hearhear.engine.results.headings import needs_translation
from hearhear.i18n import in_language
from hearhear.render.exports import export
from hearhear.transcripts.files import parse_transcripts
from testkit.marked_locale import MARKED, marked, marked_locale
from tests.render.exports.test_exports import held, text_of

READ_BACK = ("md", "html", "txt")


@pytest.fixture(scope="module", autouse=True)
def catalogue(tmp_path_factory):
    with marked_locale(tmp_path_factory.mktemp("locales")):
        yield


def in_(language, debate):
    options = debate.plan.options.model_copy(update={"language": language})
    return debate.model_copy(update={"plan": debate.plan.model_copy(update={"options": options})})


def read(file):
    (transcript,) = parse_transcripts(file.name, file.content)
    return transcript


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"format": "judged"},
        {"format": "decision", "seats": ("Build it", "$5 plan")},
        {"format": "decision", "seats": ("Plan A: build", "Plan B: buy")},
    ],
)
async def test_it_is_read_back_as_its_english_twin_is_whatever_the_reader_speaks(options):
    english = await held(context="The budget is small.", **options)
    for kind in READ_BACK:
        expected = read(export(english, kind))
        assert expected.context == "The budget is small."
        file = export(in_(MARKED, english), kind)
        assert marked("Context") in file.content.decode()
        with in_language(MARKED):  # A stock claim is read as it was shown.
            sides = [s.model_copy(update={"claim": english.shown_claim(s)}) for s in expected.sides]
        for reader in ("en", MARKED):
            with in_language(reader):
                assert read(export(english, kind)) == expected
                assert read(file) == replace(expected, sides=tuple(sides), language=MARKED)


async def test_its_speeches_are_read_though_its_catalogue_is_gone():
    debate = await held(language=MARKED)
    for kind in READ_BACK:
        text = text_of(debate, kind).replace(f" · {MARKED}", " · zu")
        (transcript,) = parse_transcripts(f"debate.{kind}", text.encode())
        assert [each.text for each in transcript.speeches] == [s.text for s in debate.speeches]


async def test_its_words_are_the_debate_s_and_not_the_reader_s():
    english = await held()
    for kind in READ_BACK:
        with in_language(MARKED):
            assert "Ballot" in text_of(english, kind)
        text = text_of(in_(MARKED, english), kind)
        assert marked("Ballot") in text
        assert not re.search("Ballot|Points|Votes|Status|completed|quick", text)
    assert f'<html lang="{MARKED}" dir="ltr">' in text_of(in_(MARKED, english), "html")
    assert json.loads(text_of(in_(MARKED, english), "json"))["status"] == "completed"


async def test_a_debate_from_before_the_catalogues_keeps_its_english():
    debate = in_(MARKED, await held())
    old = debate.model_copy(update={"plan": debate.plan.model_copy(update={"version": 1})})
    assert "## Ballot" in text_of(old, "md")


async def test_a_model_translates_the_fixed_words_only_where_no_catalogue_does():
    assert needs_translation("Zulu", "")
    assert not needs_translation(MARKED, "")
    debate = await held(format="decision", seats=("Build it", "Buy it"), language=MARKED)
    memo = debate.speeches[-1]
    assert not memo.memo.headings
    assert marked("Recommendation") in memo.text or marked("Too close to call") in memo.text
