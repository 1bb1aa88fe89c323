"""Deletes expired data, and a member's data on request."""

import asyncio
import time

from hearhear.bot.platform.scope import Scope
from hearhear.bot.store import drafts
from hearhear.bot.store.anonymising import NAME, anonymised, without_writer
from hearhear.bot.store.anonymising_decisions import decision_without
from hearhear.bot.store.archive import Archive
from hearhear.bot.store.debates import HOUR, rewriting
from hearhear.bot.store.records import StoredDebate
from hearhear.bot.store.spending import MINUTE, utc_day
from hearhear.bot.store.sql import search
from hearhear.bot.store.sql.database import Queries, Statement
from hearhear.engine.state.decisions import standing_decision
from hearhear.engine.state.human_turns import is_between_people
from hearhear.engine.state.log import read_entry
from hearhear.i18n import _, in_language

DAY = 24 * HOUR
_AT_A_TIME = 200


class Erasure(Queries):
    async def expire(self, retention_days: int) -> None:
        now = time.time()
        await self._database.write(
            ("SELECT 1",),
            ("DELETE FROM sightings WHERE at < ?", now - DAY),
            ("DELETE FROM starts WHERE at < ?", now - HOUR),
            ("DELETE FROM asks WHERE at < ?", now - MINUTE),
            ("DELETE FROM member_spending WHERE day < ?", utc_day()),
            ("DELETE FROM drafts WHERE at < ?", now - drafts.KEPT_SECONDS),
            ("DELETE FROM reservations WHERE expires < ?", now),
        )
        if not retention_days:
            return
        oldest = now - retention_days * DAY
        await self._database.write(("DELETE FROM chats WHERE at < ?", oldest))
        await self._database.write(("DELETE FROM suggestions WHERE at < ?", oldest))
        await self._database.write(("DELETE FROM tournaments WHERE changed_at < ?", oldest))
        # A few at a time, so that running debates can append in between.
        sql = """DELETE FROM debates WHERE id IN (SELECT id FROM debates WHERE created_at < ?
                 AND status NOT IN ('running', 'waiting') LIMIT ?) RETURNING id"""
        while await self._database.write((sql, oldest, _AT_A_TIME)):
            pass

    async def forget(self, member: str, scope: Scope | None, *, whole_server: bool) -> int:
        """Delete the debates that they started or sat in, and all else that they wrote.

        A team's decision, and a finished debate between people, are kept without them. With no
        scope, it reaches everywhere.
        Returns the number of debates deleted.
        """
        within, key = "1 = 1", list[str]()
        if scope:
            within, key = (
                ("server = ?", [scope.server]) if whole_server else ("scope = ?", [scope.key])
            )
        here = f"EXISTS (SELECT 1 FROM debates WHERE id = debate AND {within})"
        theirs = f"id IN (SELECT debate FROM principals WHERE member = ?) AND {within}"
        backed = f"EXISTS (SELECT 1 FROM suggestions WHERE id = suggestion AND {within})"
        drafted = "(member = ? OR body LIKE ?)"
        debates = await self._database.read(f"SELECT id FROM debates WHERE {theirs}", member, *key)
        kept: list[Statement] = []
        deleted = len(debates)
        for (id,) in debates:
            for record in await Archive(self._database).load([id]):
                with in_language(record.plan.audience_language):
                    rest = await asyncio.to_thread(_what_stays, record, member)
                if rest:
                    kept += rewriting(self._database.dialect, rest)
                    kept.append(
                        ("DELETE FROM principals WHERE debate = ? AND member = ?", id, member)
                    )
                    # The judge's answers and all coaching retell what the member said.
                    kept.append(("DELETE FROM answers WHERE debate = ?", id))
                    kept.append(("DELETE FROM coachings WHERE debate = ?", id))
                    deleted -= 1
        notes = await self._database.read(
            f"SELECT debate, body FROM entries WHERE member = ? AND {here}", member, *key
        )
        blanked: list[Statement] = []
        for id in dict.fromkeys(debate for debate, body in notes):
            for record in await Archive(self._database).load([id]):
                with in_language(record.plan.audience_language):
                    blanked += (_blank_note(id, body) for debate, body in notes if debate == id)
            blanked.append(("UPDATE debates SET revision = revision + 1 WHERE id = ?", id))
        await self._database.write(
            ("SELECT 1",),
            *blanked,
            *kept,
            *_leave_tournaments(member, within, key),
            (f"DELETE FROM votes WHERE member = ? AND {here}", member, *key),
            (f"DELETE FROM answers WHERE member = ? AND {here}", member, *key),
            (f"DELETE FROM chats WHERE member = ? AND {within}", member, *key),
            (f"DELETE FROM backers WHERE member = ? AND {backed}", member, *key),
            (f"DELETE FROM suggestions WHERE member = ? AND {within}", member, *key),
            (f"DELETE FROM drafts WHERE {drafted} AND {within}", member, f'%"{member}"%', *key),
            (f"DELETE FROM debates WHERE {theirs}", member, *key),
            *(search.purge(self._database.dialect) if debates else ()),
        )
        return deleted


def _what_stays(record: StoredDebate, member: str) -> StoredDebate | None:
    if record.plan.decides:
        stays = standing_decision(record.log) or record.starter != member
        return decision_without(record, member) if stays else None
    ended = record.debate().status == "completed"
    stays_settled = ended and is_between_people(record.plan, record.log)
    return anonymised(record, member) if stays_settled else None


def _leave_tournaments(member: str, within: str, key: list[str]) -> list[Statement]:
    """The entrant stays without a name, because their opponents' standings rest on them."""
    redraw = f"""UPDATE tournaments SET version = version + 1, wake_at = 0
                 WHERE id IN (SELECT tournament FROM entrants WHERE member = ?) AND {within}"""
    rename = f"""UPDATE entrants SET member = '', name = ?, status = 'withdrawn' WHERE member = ?
                 AND tournament IN (SELECT id FROM tournaments WHERE {within})"""
    return [(redraw, member, *key), (rename, _(NAME), member, *key)]


def _blank_note(debate: str, body: str) -> Statement:
    """The entry stays, because later entries are numbered after it."""
    note = without_writer(read_entry(body))
    sql = "UPDATE entries SET member = NULL, body = ? WHERE debate = ? AND number = ?"
    return (sql, note.model_dump_json(), debate, note.number)
