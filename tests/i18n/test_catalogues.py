"""Each catalogue is whole, current, and fit for the places where its messages stand."""

import ast
import re
from string import Formatter

import pytest
from babel.messages import Catalog

from hearhear.adapters.discord.incoming.tree import tree
from hearhear.bot.commands import COMMANDS
from hearhear.i18n import catalogues
from hearhear.i18n.lookup import FOLDER
from scripts import translations
from testkit.standins.discord.rules import check_commands

LONGEST = {
    "button": 75, "choice": 75, "description": 100, "field": 45, "form title": 24, "menu": 32,
    "option": 32,
}  # fmt: skip
"""By context: the lower of Discord's limit and Slack's."""


@pytest.fixture(scope="module")
def source():
    return translations.template()


def faults(catalogue, source):
    def keys(messages):
        return {(each.context, each.id) for each in messages if each.id}

    yield from (f"missing: {key}" for key in keys(source) - keys(catalogue))
    yield from (f"stale: {key}" for key in keys(catalogue) - keys(source))
    for message in (each for each in catalogue if each.id):
        english = message.id[-1] if message.pluralizable else message.id
        forms = message.string if message.pluralizable else [message.string]
        for form in forms:
            if fault := _fault(message, english, form):
                yield f"{fault}: {english!r} as {form!r}"


def _fault(message, english, form):
    # The singular may spell its number out.
    optional = {"count"} if message.pluralizable and form != message.string[-1] else set()
    if not form or message.fuzzy:
        return "untranslated"
    if _fields(form) - optional != _fields(english) - optional:
        return "other fields"
    if _marks(form) != _marks(english):
        return "other marks"
    if len(form) > max(LONGEST.get(message.context, len(form)), len(english)):
        return "too long"
    if message.context == "option" and not (re.fullmatch(r"[-\w]+", form) and form == form.lower()):
        return "no name for an option"
    return None


def _fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def _marks(text):
    return text.count("`"), text.count("**")


def test_no_message_hides_in_an_f_string():
    """Babel does not look there on Python 3.11, so the message would reach no catalogue."""
    hidden = [
        ast.unparse(call)
        for file in translations.SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.FormattedValue)
        for call in ast.walk(node)
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("_", "ngettext", "pgettext")
        if all(isinstance(each, ast.Constant) for each in call.args[:2])
    ]
    assert hidden == []


def test_the_six_languages_are_there():
    assert {"de", "es", "fr", "ja", "pt_BR", "zh_Hans"} <= set(catalogues())


@pytest.mark.parametrize("locale", catalogues())
def test_a_catalogue_has_no_fault(locale, source):
    """`./run python -m scripts.translations` adds what is missing, and drops what is stale."""
    assert list(faults(translations.read(FOLDER / f"{locale}.po"), source)) == []


@pytest.mark.parametrize(
    ("english", "form", "fault"),
    [
        ("Hi {name}", "", "untranslated"),
        ("Hi {name}", "Salut {nom}", "other fields"),
        ("Hi {name}", "**Salut {name}", "other marks"),
        ("Hi {name}", "Salut {name}" + "!" * 70, "too long"),
        ("Bye", "Adieu", "missing stale"),
    ],
)
def test_each_kind_of_fault_is_found(english, form, fault):
    source, catalogue = Catalog(), Catalog("fr")
    source.add("Hi {name}", context="button")
    catalogue.add(english, form, context="button")
    assert " ".join(each.partition(":")[0] for each in faults(catalogue, source)) == fault


def test_discord_takes_the_commands_in_every_language():
    """One bad name, or one command that is too long, and Discord refuses them all."""
    commands = tree(COMMANDS)
    check_commands(commands)
    topic = next(each for each in commands if each["name"] == "debate")["options"][0]
    assert topic["name_localizations"].keys() >= {"de", "es-ES", "fr", "ja", "pt-BR", "zh-CN"}
