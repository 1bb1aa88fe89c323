"""Finding and reading stored debates."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar

from pydantic import ValidationError

from hearhear.bot.platform.scope import TERMINAL, Place, Scope
from hearhear.bot.store.records import StoredDebate
from hearhear.bot.store.sql import search
from hearhear.bot.store.sql.database import Queries, Statement, StoreError, marks
from hearhear.engine.debate import AnsweredQuestion
from hearhear.engine.state.log import Log, read_entry
from hearhear.engine.state.plan import Plan
from hearhear.i18n import _
from hearhear.render.messages import HeadlineExtras

Value = TypeVar("Value")
_Stored = tuple[tuple[Any, ...], list[str], list[str]]
"""A debate's row, and the bodies of its entries and of its answers."""
_FILTERS = {"principal": "EXISTS (SELECT 1 FROM principals WHERE debate = id AND member = ?)"}
logger = logging.getLogger(__name__)


def _parsed(read: Callable[[str], Value], body: str) -> Value:
    try:
        return read(body)
    except ValidationError as error:
        raise StoreError(
            _(
                "A stored debate is damaged, or a newer hearhear wrote it. Upgrade hearhear "
                "to read it."
            )
        ) from error


def _record(row: tuple[Any, ...], entries: list[str], answers: list[str]) -> StoredDebate:
    id, scope, origin, starter, name, created_at, plan, pace, thread, revision, headline = row
    return StoredDebate(
        id,
        Place(Scope.from_key(scope), origin),
        starter,
        name,
        datetime.fromtimestamp(created_at, UTC),
        _parsed(Plan.model_validate_json, plan),
        tuple(_parsed(read_entry, body) for body in entries),
        pace,
        thread,
        revision,
        HeadlineExtras.from_json(headline) if headline else None,
        tuple(_parsed(AnsweredQuestion.model_validate_json, body) for body in answers),
    )


class Archive(Queries):
    async def get(self, id: str) -> StoredDebate | None:
        found = (await self._stored([id])).get(id)
        return _record(*found) if found else None

    async def load(self, ids: Sequence[str]) -> list[StoredDebate]:
        """In the order given, without those that are gone. One that is damaged hides no others."""
        stored, records = await self._stored(ids), []
        for id in filter(stored.__contains__, ids):
            try:
                records.append(_record(*stored[id]))
            except StoreError as error:
                logger.warning("Debate %s is left out. %s", id, error)
        return records

    async def _stored(self, ids: Sequence[str]) -> dict[str, _Stored]:
        rows = await self._database.read(
            f"""SELECT id, scope, origin, starter, starter_name, created_at, body, pace, thread,
                revision, headline FROM debates JOIN plans ON debate = id
                WHERE id IN ({marks(ids)})""",
            *ids,
        )
        logs = await self._bodies("entries", "number", ids)
        answers = await self._bodies("answers", "at", ids)
        return {row[0]: (row, logs[row[0]], answers[row[0]]) for row in rows}

    async def _bodies(self, table: str, order: str, ids: Sequence[str]) -> dict[str, list[str]]:
        bodies: defaultdict[str, list[str]] = defaultdict(list)
        sql = f"SELECT debate, body FROM {table} WHERE debate IN ({marks(ids)}) ORDER BY {order}"
        for id, body in await self._database.read(sql, *ids):
            bodies[id].append(body)
        return bodies

    async def serial(self, id: str) -> int | None:
        """Its place among all debates, for `page`."""
        rows = await self._database.read("SELECT serial FROM debates WHERE id = ?", id)
        return rows[0][0] if rows else None

    async def entries_after(self, id: str, number: int) -> Log:
        sql = "SELECT body FROM entries WHERE debate = ? AND number > ? ORDER BY number"
        rows = await self._database.read(sql, id, number)
        return tuple(_parsed(read_entry, body) for (body,) in rows)

    async def thread(self, id: str) -> str | None:
        return next(iter(await self._ids(("SELECT thread FROM debates WHERE id = ?", id))), None)

    async def latest(self, scope: Scope, **columns: str | int) -> str | None:
        """The id of the scope's newest debate with that `status`, `thread`, `request` or `decides`.

        A `principal` is a member who started it, has a seat in it or had a say in its decision.
        """
        conditions = "".join(f" AND {_FILTERS.get(name, f'{name} = ?')}" for name in columns)
        sql = f"SELECT id FROM debates WHERE scope = ?{conditions} ORDER BY serial DESC LIMIT 1"
        return next(iter(await self._ids((sql, scope.key, *columns.values()))), None)

    async def completed(self, scope: Scope, principal: str | None, limit: int) -> list[str]:
        """Ids, newest first, of the scope's completed debates, or only of one member's."""
        theirs = f"AND {_FILTERS['principal']}" if principal else ""
        sql = f"""SELECT id FROM debates WHERE scope = ? AND status = 'completed' {theirs}
                  ORDER BY serial DESC LIMIT ?"""
        return await self._ids((sql, scope.key, *filter(None, [principal]), limit))

    async def page(
        self,
        scope: Scope | None,
        text: str,
        limit: int,
        offset: int = 0,
        *,
        decisions: bool = False,
        before: int | None = None,
    ) -> list[str]:
        """Ids, newest first, of the debates (or only the decisions) that have the words of `text`.

        None is the web page's scope together with every chat channel's. `before` is a serial.
        """
        paged = "ORDER BY serial DESC LIMIT ? OFFSET ?"
        paged = f"AND serial < {before:d} {paged}" if before else paged
        within, key = ("scope = ?", [scope.key]) if scope else ("scope <> ?", [TERMINAL.key])
        within += " AND decides = 1" * decisions
        if not text.strip():
            return await self._ids(
                (f"SELECT id FROM debates WHERE {within} {paged}", *key, limit, offset)
            )
        if not (matching := search.matching(self._database.dialect, scope, text)):
            return []
        found, query = matching
        found += " AND serial IN (SELECT serial FROM debates WHERE decides = 1)" * decisions
        # CROSS JOIN keeps SQLite from walking the whole scope to look each debate up.
        sql = f"""SELECT id FROM ({found} {paged}) AS found CROSS JOIN debates
                  WHERE debates.serial = found.serial AND {within} ORDER BY found.serial DESC"""
        return await self._ids((sql, query, limit, offset, *key))

    async def latest_in(self, scopes: Sequence[Scope], limit: int) -> list[str]:
        sql = (
            f"SELECT id FROM debates WHERE scope IN ({marks(scopes)}) ORDER BY serial DESC LIMIT ?"
        )
        return await self._ids((sql, *(scope.key for scope in scopes), limit))

    async def recent(self, platform: str, since: float, limit: int) -> list[str]:
        sql = """SELECT id FROM debates WHERE created_at > ? AND platform = ?
                 ORDER BY created_at DESC LIMIT ?"""
        return await self._ids((sql, since, platform, limit))

    async def outcomes(self, server: str, limit: int) -> dict[str, Any]:
        """Of the server's latest rated debates, by id, oldest first."""
        sql = """SELECT id, outcome FROM debates WHERE server = ? AND outcome IS NOT NULL
                 ORDER BY serial DESC LIMIT ?"""
        rows = await self._database.read(sql, server, limit)
        return {id: json.loads(outcome) for id, outcome in reversed(rows)}

    async def _ids(self, statement: Statement) -> list[str]:
        return [id for (id,) in await self._database.read(*statement)]
