"""What the engine, the providers and the terminal say, in a locale that marks each message."""

import re
from datetime import UTC, datetime

import pytest

from hearhear.adapters.terminal import cli, language, options
from hearhear.bot.commands import COMMANDS
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import InputError, ModelError
from hearhear.engine.planning.sides import find_side
from hearhear.i18n import _, in_language
from hearhear.providers.redaction import redact, redact_error
from hearhear.transcripts.documents import read_document
from testkit.marked_locale import MARKED, marked, marked_locale, unmarked_words
from tests.engine.harness import Harness
from tests.engine.steps.test_framing import framing, held


@pytest.fixture(scope="module", autouse=True)
def catalogue(tmp_path_factory):
    with marked_locale(tmp_path_factory.mktemp("locales")):
        yield


@pytest.fixture
def terminal(monkeypatch, capsys):
    monkeypatch.setenv("LANGUAGE", f"xx:{MARKED}")
    monkeypatch.setattr(cli, "start_logging", cli.Redactor)  # It would take over pytest's logging.

    def run(*words):
        cli.run(words)
        return "".join(capsys.readouterr())

    return run


async def test_sides_and_notices_are_for_the_audience_and_english_can_still_be_typed():
    plan = (await Harness.open(format="lincoln-douglas", fallback_language=MARKED, rounds=2)).plan

    assert [side.label for side in plan.sides] == [marked("Affirmative"), marked("Negative")]
    for typed in ("con", "Negative", marked("Negative")):
        assert find_side(plan.sides, typed, "side").id == "con"
    assert plan.notice and not unmarked_words(plan.notice)

    debate = DebateState(id="id", created_at=datetime.now(UTC), plan=plan)
    with in_language(MARKED):
        assert not unmarked_words(debate.shown_claim(plan.sides[0]))
        english = (await Harness.open(format="lincoln-douglas", rounds=2)).plan
    assert english.sides[0].label == "Affirmative" and "changes nothing" in english.notice


@pytest.mark.parametrize(("kind", "label"), [("proposition", "Pro"), ("choice", "Tabs")])
async def test_the_topics_language_replaces_the_servers_in_the_labels(kind, label):
    plan = (await held(framing(kind), fallback_language=MARKED, format="public-forum")).plan

    assert (plan.sides[0].label, plan.seats[0].title) == (label, f"{label} 1")


async def test_an_error_from_the_child_process_is_worded_for_each_reader():
    with pytest.raises(InputError) as raised:
        await read_document("1.pdf", b"%PDF-1.4 damaged")

    assert str(raised.value) == "1.pdf is not a PDF that I can read. Save it again, or as text."
    with in_language(MARKED):
        assert unmarked_words(raised.value.translated()) == {"pdf"}


def test_a_key_is_hidden_in_every_language():
    error = ModelError(_("{model} failed: {detail}", model="1", detail="{sesame-1234}"))
    redact_error(error, lambda text: redact(text, ["sesame-1234"]))

    assert str(error) == error.args[0] == "1 failed: {[hidden]}"
    with in_language(MARKED):
        assert error.translated() == f"1 {marked('failed')}: {{[hidden]}}"


@pytest.mark.parametrize(
    ("variables", "chosen"),
    [
        ({"LANG": "eo.UTF-8"}, "eo.UTF-8"),
        ({"LANG": "eo", "LC_MESSAGES": "C"}, "en"),
        ({"LC_MESSAGES": "C", "LC_ALL": "eo"}, "eo"),
        ({"LC_ALL": "eo", "LANGUAGE": "en_GB:eo"}, "en_GB"),
    ],
)
def test_the_terminal_reads_the_variables_in_gettexts_order(monkeypatch, variables, chosen):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))

    assert language.terminal_language() == chosen


@pytest.mark.parametrize(
    ("words", "untranslated"),
    [
        (["history", "--help"], {"hearhear", "history"}),
        (["history", "--jsno"], set()),
        (["export", "--as"], set()),
        (["export", "--as", "pdf"], {"pdf", "md", "html", "json", "txt", "adr"}),
        (["verdict", " "], set()),
    ],
)
def test_the_terminals_help_and_errors_are_translated(terminal, words, untranslated):
    said = re.sub(r"--[a-z-]+", "", terminal(*words))

    assert said and {each for each in unmarked_words(said) if not each.isupper()} <= untranslated


def test_the_operators_commands_stay_in_english(terminal):
    assert terminal("serve", "--help").startswith("Usage:")


def test_each_description_that_the_terminal_rewords_is_still_in_the_table():
    said = {each.description for command in COMMANDS.values() for each in command.parameters}

    assert options.REWORDED.keys() <= said | {command.summary for command in COMMANDS.values()}
