"""The adapters take a member's and a server's language from the platform."""

import pytest

from hearhear.adapters.discord.incoming.tree import tree
from hearhear.bot.commands import COMMANDS
from hearhear.i18n import lookup
from testkit.marked_locale import MARKED, marked, marked_locale
from testkit.standins.discord.rules import Refusal, check_commands
from tests.chat.classroom import Classroom


@pytest.fixture(autouse=True)
def catalogue(tmp_path):
    with marked_locale(tmp_path):
        yield


async def test_a_member_reads_their_own_language_and_the_class_reads_the_servers(server):
    chat, school = server.chat, Classroom(server.chat)
    chat.set_server_language(MARKED)
    chat.set_language(MARKED, member="bob")
    controls = await school.run("tournament", rounds=1)
    assert "The tournament is open" in controls.text
    card = await school.card(marked("Press Join"))
    assert "You are in" in (await chat.press(card, marked("Join"), member="ann")).text
    assert marked("You are in") in (await chat.press(card, marked("Join"), member="bob")).text

    await school.press(await school.draw(1), "Start round 1")
    await school.card(marked("waiting for"))
    ((id,),) = await server.bot.store.database.read("SELECT id FROM debates")
    assert (await server.bot.store.archive.get(id)).plan.options.fallback_language == MARKED


async def test_a_mention_is_answered_in_the_language_of_those_who_see_the_answer(server):
    chat = server.chat
    chat.set_server_language(MARKED)
    answer = await chat.mention("/standings", channel=chat.channel("general"))
    refusal = "There is no tournament here"
    assert (refusal if answer.private else marked(refusal)) in answer.text


def test_discord_gets_translations_under_the_english_names(tmp_path):
    english = tree(COMMANDS)
    (tmp_path / f"{MARKED}.po").rename(tmp_path / "th.po")  # Discord has no Esperanto.
    lookup.catalogues.cache_clear()
    lookup.catalogue_for.cache_clear()
    check_commands(commands := tree(COMMANDS))
    assert [each["name"] for each in commands] == [each["name"] for each in english]
    debate = next(each for each in commands if each["name"] == "debate")
    assert "name_localizations" not in debate
    assert debate["description_localizations"]["th"] == marked(debate["description"])
    assert debate["options"][0]["name"] == "topic"
    for each in (*debate["options"], commands[-1]):
        assert each["name_localizations"]["th"] == marked(each["name"])


def option(name, french, description="About it."):
    shape = {"name": name, "name_localizations": {"fr": french}, "description": "About it."}
    return shape | {"description_localizations": {"de": description}}


@pytest.mark.parametrize(
    "options",
    [
        [option("a", "Sujet")],
        [option("a", "deux mots")],
        [option("a", "é" * 33)],
        [option("a", "x"), option("b", "x")],
        [option("a", "b"), option("b", "c")],
        [option("a", "x", "x" * 101)],
        [
            option(outer, outer)
            | {"options": [option(n, n, "x" * 100) for n in "abcdefghijklmnopqrst"]}
            for outer in "abcd"
        ],
    ],
)
def test_the_discord_standin_refuses_what_discord_does(options):
    check_commands([option("run", "run") | {"options": [option("a", "論題")]}])
    with pytest.raises(Refusal):
        check_commands([option("run", "run") | {"options": options}])
