import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.engine.judging.anonymiser import Anonymiser
from hearhear.engine.judging.quotations import QuotationChecker, locate, vetted
from tests.engine.judging.debates import spoken

SPEECH = "It isn’t illegal to say “no”.\nThe  Straße costs 1,500 euros, and café owners know it."


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("IT ISN'T illegal", "It isn’t illegal"),
        ('"to say «no». the strasse"', "to say “no”.\nThe  Straße"),
        ("cafe\u0301 owners", "café owners"),
        ("legal to say", None),
        ("costs 1,50", None),
        ("costs 1500 euros", None),
        ("It isn't … to say", None),
        ("cafe owners", None),
        ("“.”", None),
        ("", None),
    ],
)
def test_only_case_spacing_and_the_style_of_marks_are_forgiven(words, found):
    span = locate(words, SPEECH)
    assert (span and SPEECH[slice(*span)]) == found


def test_a_quotation_may_begin_anywhere_in_a_script_without_spaces():
    assert locate("应该禁止", "城市应该禁止汽车") == (2, 6)


@given(st.lists(st.text("aéßİ中9", min_size=1), min_size=1), st.data())
def test_any_run_of_whole_words_is_found(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    end = data.draw(st.integers(start + 1, len(words)))
    assert locate("  ".join(words[start:end]), " ".join(words))


@pytest.mark.parametrize(
    "marks", ['""', "“”", "„“", "«»", "»«", "「」", "『』", "''", "‘’", "‹›", "””"]
)
async def test_prose_keeps_real_quotations_and_loses_invented_ones(marks):
    plan, log = await spoken(["Plan B saves lives."])
    prose = "[A] said {0}plan b SAVES{1}, never {0}cars are evil{1}.".format(*marks)
    assert vetted(plan, log, prose) == "Pro said {}Plan B saves{}, never […].".format(*marks)


@pytest.mark.parametrize(
    ("prose", "shown"),
    [
        ('It ends "cars are evil and', "It ends […]"),
        ("As put:\n> cars are evil\nSo.", "As put:\n[…]\nSo."),
        ("He said 'it isn't so' twice.", "He said […] twice."),
        ('It "saves lives," we hear.', 'It "saves lives," we hear.'),
        (
            "[A]'s point on the '90s and teachers' pay.",
            "Pro's point on the '90s and teachers' pay.",
        ),
        ('Side "A" won.', None),
    ],
)
async def test_loose_quotation_marks_are_told_from_apostrophes(prose, shown):
    plan, log = await spoken(["Plan B saves lives."])
    assert vetted(plan, log, prose) == (shown or 'Side "Pro" won.')


@pytest.mark.parametrize(
    ("words", "original"),
    [
        ("as [B] admits, [A] is right", "as Quintus Vale admits, Zelda is right"),
        ("is right", "is right"),
        ("[B] admits", "Quintus Vale admits"),
        ("admits, [A]", "admits, Zelda"),
    ],
)
async def test_a_quotation_of_masked_words_comes_back_with_the_names(words, original):
    names = {"pro": "Zelda", "con": "Quintus Vale"}
    plan, log = await spoken(["Well, as Quintus Vale admits, Zelda is right."], names=names)
    assert (
        QuotationChecker(plan, log, Anonymiser(plan, log)).quotation(words, log[1]).text == original
    )


async def test_a_link_that_no_speech_gave_is_not_passed_on():
    plan, log = await spoken(["See https://example.org/air for more."])
    shown = vetted(plan, log, "[A] cited https://example.org/air not https://example.org/fake")
    assert shown == "Pro cited https://example.org/air not"


async def test_a_stage_s_name_in_quotation_marks_is_not_an_invented_quotation():
    plan, log = await spoken()
    prose = "Dans votre « opening », nommez une solution."
    assert vetted(plan, log, prose) == prose


@pytest.mark.parametrize(
    ("prose", "kept"),
    [
        ("[A] said “bans save lives”.", True),
        ("[B] said “bans save lives”.", False),
        ("Basil rightly argues that “bans save lives”.", False),
        ("Con's central claim, “bans save lives”, fell.", False),
        ("[B]: “bans save lives”.", False),
        ("“Bans save lives”, said [B].", False),
        ("[B] said “ban cars downtown”.", False),
        ("[B] never answered “bans save lives”.", True),
        ("[B]'s answer to “bans save lives” was thin.", True),
        ("[A] won: [B] said “shops close”.", True),
    ],
)
async def test_words_put_in_a_sides_mouth_must_be_that_sides(prose, kept):
    plan, log = await spoken(["Bans save lives.", "Shops close."])
    assert ("[…]" not in vetted(plan, log, prose)) == kept


@pytest.mark.parametrize(
    "written",
    [
        "Bans **cut** the _worst_ fumes",
        "Bans cut [the worst](https://example.org/a_(b)) fumes",
        "> Bans cut\n> the `worst` fumes",
    ],
)
def test_a_quotation_is_found_across_markdown(written):
    assert locate("bans cut the worst fumes", written)
    assert not locate("bans cut the fumes", written)


async def test_a_quotation_loses_its_bold_marks_and_keeps_those_of_code():
    plan, log = await spoken()
    speech = next(entry for entry in log if entry.kind == "speech")
    speech = speech.model_copy(update={"text": "So **never** call __init__ on 2**10 items."})
    checker = QuotationChecker(plan, log, Anonymiser(plan, log))
    quoted = checker.quotation("So never call __init__ on 2**10 items", speech)
    assert quoted.text == "So never call __init__ on 2**10 items"
