"""Entry, and what is stored, on both databases."""

import asyncio
from fractions import Fraction

import pytest

from hearhear.bot.errors import Conflict, NotFound, OverLimit
from hearhear.bot.platform.scope import Member, Scope
from hearhear.bot.store import open_store
from hearhear.bot.tournaments import entry, rounds
from hearhear.bot.tournaments.cards import channel_card
from hearhear.bot.tournaments.controls import controls
from hearhear.bot.tournaments.state import Result, Tournament
from hearhear.bot.tournaments.store import Tournaments
from hearhear.engine.errors import InputError
from hearhear.wiring import copy_database
from testkit.standins.postgres import fresh_database

HERE = Scope("slack", "T", "C")
EMPTY = Tournament(id="cup", scope=HERE.key, format="standard", planned_rounds=2, turn_seconds=60)


def joined_by(*names):
    tournament = EMPTY
    for number, name in enumerate(names):
        tournament = entry.joined(tournament, Member(f"U{number}", name))
    return tournament


def after_a_round(tournament):
    tournament = rounds.started(rounds.drawn(tournament, 1, "A topic"), 1, 1)
    results = (
        room.but(result=Result(winner=room.pair[0], points={room.pair[0]: Fraction(181, 3)}))
        for room in tournament.rooms_in(1)
    )
    return tournament.with_rooms(1, results)


async def stored(store, tournament):
    tournaments = Tournaments(store.database)
    await tournaments.create(tournament.but(entrants=()))
    await tournaments.change(tournament.id, lambda _: asyncio.sleep(0, tournament))
    return tournaments


def test_a_full_class_fits_one_card_and_one_more_is_refused():
    full = joined_by(*(f"{number} {'*long name' * 9}" for number in range(64)))
    with pytest.raises(OverLimit, match="at most 64"):
        entry.joined(full, Member("late", "Late"))
    for tournament in (full, played := after_a_round(full), played.but(ended=True)):
        assert channel_card(tournament, lambda _: "https://example.org/" + "x" * 70).card


def test_a_manager_finds_an_entrant_by_the_name_as_they_would_type_it():
    tournament = joined_by("Zoë O’Hara", "Sam", "sam", "Samir", "The Model")
    typed = ("@zoe o'hara", "HARA", "Sam", "sam (2)", "mir", "the model", "the model (2)")
    assert [entry.named(tournament, each, "entrant") for each in typed] == [1, 1, 2, 3, 4, 0, 5]
    for each, cause in (("sa", "more than one"), ("Kim", "No entrant"), ("@", "No entrant")):
        with pytest.raises(InputError, match=cause):
            entry.named(tournament, each, "entrant")


async def test_members_who_join_at_once_are_all_entered(store):
    tournaments = await stored(store, EMPTY)

    def join(id):
        return tournaments.change(
            "cup", lambda t: asyncio.sleep(0, entry.joined(t, Member(id, id)))
        )

    await asyncio.gather(*(join(f"U{number % 20}") for number in range(30)))
    assert len((await tournaments.get("cup")).tournament.entrants) == 20
    assert not await tournaments.create(EMPTY.but(id="rival"))


async def test_forget_reaches_only_its_own_server(store):
    tournaments = await stored(store, before := after_a_round(joined_by("Ann", "Bob")))
    await store.erasure.forget("U0", Scope("slack", "other", "C"), whole_server=True)
    assert (await tournaments.get("cup")).tournament == before
    await store.erasure.forget("U0", HERE, whole_server=True)
    former = before.entrant(1).but(member="", name="A former member", status="withdrawn")
    assert (await tournaments.get("cup")).tournament == before.with_entrant(former)


async def test_retention_deletes_a_tournament_that_has_lain_unchanged(store):
    tournaments = await stored(store, joined_by("Ann", "Bob"))
    await store.database.write(("UPDATE tournaments SET changed_at = changed_at - 2 * 86400",))
    await store.erasure.expire(3)
    await tournaments.get("cup")
    await store.erasure.expire(1)
    with pytest.raises(NotFound):
        await tournaments.get("cup")
    assert not await store.database.read("SELECT * FROM entrants")


@pytest.mark.postgres
async def test_a_copied_database_holds_the_tournament(tmp_path):
    tournament = after_a_round(joined_by("Ann", "Bob", "Cat"))
    async with open_store(str(tmp_path / "old.db")) as old:
        await stored(old, tournament)
    with fresh_database() as url:
        await copy_database(tmp_path / "old.db", url)
        async with open_store(url) as new:
            tournaments = Tournaments(new.database)
            assert (await tournaments.get(await tournaments.latest(HERE))).tournament == tournament


def test_nobody_is_admitted_once_the_last_round_has_started():
    played = after_a_round(joined_by("Ann", "Bob"))
    asked = rounds.drawn(entry.joined(played, Member("late", "Late")), 2, "A topic")
    assert "Admit Late" in [each.label for each in controls(asked)]
    last = rounds.started(asked, 2, asked.draws)
    assert "Admit Late" not in [each.label for each in controls(last)]
    assert "Late" not in channel_card(last, lambda _: None).text
    with pytest.raises(Conflict, match="too late"):
        entry.admitted(last, 3)
