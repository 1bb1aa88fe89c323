"""Stores tournaments. Entrants have a table of their own, where `forget` can reach them."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Collection
from itertools import count
from typing import NamedTuple

from hearhear.bot.errors import NotFound
from hearhear.bot.platform.scope import Scope
from hearhear.bot.store.sql.database import Queries, Statement, marks
from hearhear.bot.tournaments.state import Entrant, Tournament
from hearhear.i18n import _

_COLLISION_SECONDS = 0.02


class Stored(NamedTuple):
    tournament: Tournament
    version: int
    """Every change raises it."""


class Progress(NamedTuple):
    """Of a room's debate."""

    debate: str
    entries: int
    thread: str | None


class Tournaments(Queries):
    async def create(self, tournament: Tournament) -> bool:
        """False if its channel has one with that number already."""
        scope = Scope.from_key(tournament.scope)
        sql = """INSERT INTO tournaments VALUES (?, ?, ?, ?, ?, ?, 0, ?, 0, 0)
                 ON CONFLICT DO NOTHING RETURNING id"""
        where = (scope.key, scope.server, scope.platform)
        values = (tournament.id, *where, tournament.number, _body(tournament), time.time())
        return bool(await self._database.write((sql, *values)))

    async def latest(self, scope: Scope) -> str | None:
        sql = "SELECT id FROM tournaments WHERE scope = ? ORDER BY number DESC LIMIT 1"
        rows = await self._database.read(sql, scope.key)
        return rows[0][0] if rows else None

    async def get(self, id: str) -> Stored:
        sql = """SELECT body, version, entrants.number, member, name, status FROM tournaments
                 LEFT JOIN entrants ON tournament = id WHERE id = ? ORDER BY entrants.number"""
        if not (rows := await self._database.read(sql, id)):
            raise NotFound(_("That tournament is no longer stored."))
        entrants = tuple(
            Entrant(number=number, member=member, name=name, status=status)
            for number, member, name, status in (row[2:] for row in rows)
            if number is not None
        )
        body, version = rows[0][:2]
        return Stored(Tournament.model_validate_json(body).but(entrants=entrants), version)

    async def change(
        self, id: str, change: Callable[[Tournament], Awaitable[Tournament]]
    ) -> Tournament:
        """`change` is given the latest state, and is called again if another change comes first."""
        for collisions in count(1):
            old, version = await self.get(id)
            new = await change(old)
            if new == old or await self._save(old, new, version):
                break
            await asyncio.sleep(random.uniform(0, _COLLISION_SECONDS * collisions))
        return new

    async def _save(self, old: Tournament, new: Tournament, version: int) -> bool:
        sql = """UPDATE tournaments SET body = ?, version = version + 1, wake_at = not_before,
                 changed_at = COALESCE(?, changed_at) WHERE id = ? AND version = ? RETURNING id"""
        changed = (_entrant(new.id, each) for each in set(new.entrants) - set(old.entrants))
        # Retention counts from the last change, and an edit of the card is none.
        at = None if new.but(card=old.card) == old else time.time()
        guard = (sql, _body(new), at, new.id, version)
        return bool(await self._database.write(guard, *changed))

    async def due(self, platforms: Collection[str]) -> list[str]:
        sql = f"SELECT id FROM tournaments WHERE wake_at <= ? AND platform IN ({marks(platforms)})"
        return [id for (id,) in await self._database.read(sql, time.time(), *platforms)]

    async def take_turn(self, id: str, seconds: float) -> bool:
        """True for one caller in that many seconds. After them the tournament is due again."""
        sql = """UPDATE tournaments SET wake_at = ?, not_before = ? WHERE id = ? AND wake_at <= ?
                 RETURNING id"""
        now = time.time()
        return bool(await self._database.write((sql, now + seconds, now + seconds, id, now)))

    async def sleep(self, id: str, version: int, until: float | None) -> None:
        """Leave it alone until then, or until it changes. It may have changed since `version`."""
        sql = "UPDATE tournaments SET wake_at = ? WHERE id = ? AND version = ?"
        await self._database.write((sql, until, id, version))

    async def progress(self, tournament: Tournament) -> dict[str, Progress]:
        """By `Tournament.request`. Debates that are deleted, or not yet started, are left out."""
        requests = [
            tournament.request(number, room)
            for number, each in enumerate(tournament.rounds, 1)
            for room in each.rooms
        ]
        sql = f"""SELECT request, id, length, thread FROM debates
                  WHERE scope = ? AND request IN ({marks(requests)})"""
        rows = await self._database.read(sql, tournament.scope, *requests) if requests else []
        return {row[0]: Progress(*row[1:]) for row in rows}


def _body(tournament: Tournament) -> str:
    return tournament.model_dump_json(exclude={"entrants"})


def _entrant(id: str, entrant: Entrant) -> Statement:
    sql = """INSERT INTO entrants VALUES (?, ?, ?, ?, ?)
             ON CONFLICT (tournament, number) DO UPDATE SET status = excluded.status"""
    return (sql, id, entrant.number, entrant.member, entrant.name, entrant.status)
