"""The topics that members have suggested for a channel's schedule, and who backs each."""

import re
import secrets
import time
import unicodedata
from dataclasses import dataclass

from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.errors import Conflict, OverLimit
from hearhear.bot.platform.scope import Scope
from hearhear.bot.store.sql.database import Queries, Statement
from hearhear.i18n import N_, _

MOST_IN_A_CHANNEL, MOST_BY_A_MEMBER = 20, 3
LONGEST_TOPIC = 200
_WAITING = "SELECT COUNT(*) FROM suggestions WHERE scope = ? AND struck = 0"
_GONE = N_("That topic is no longer on the list: it was debated or struck.")


@dataclass(frozen=True)
class Suggestion:
    id: str
    topic: str
    backers: set[str]
    """Its author is one."""


def topic_key(topic: str) -> str:
    """The same for topics that differ only in case, spacing and punctuation."""
    plain = unicodedata.normalize("NFKC", topic).casefold()
    return " ".join(re.sub(r"""[.,;:!?¿¡'"‘’“”«»。、-]""", " ", plain).split())


def removal(scope: Scope, topic: str) -> Statement:
    """Takes a topic off the list once it has been debated."""
    sql = "DELETE FROM suggestions WHERE scope = ? AND key = ? AND struck = 0"
    return (sql, scope.key, topic_key(topic))


class Suggestions(Queries):
    async def ranked(self, scope: Scope, channel: ChannelSettings) -> list[Suggestion]:
        """The most backed first, and among equals the oldest.

        One with a word that has been blocked since is deleted, which frees its place.
        """
        sql = """SELECT id, topic, backers.member FROM suggestions JOIN backers ON suggestion = id
                 WHERE scope = ? AND struck = 0 ORDER BY at"""
        found: dict[str, Suggestion] = {}
        for id, topic, member in await self._database.read(sql, scope.key):
            found.setdefault(id, Suggestion(id, topic, set())).backers.add(member)
        for blocked in [each for each in found.values() if channel.blocks(each.topic)]:
            await self._database.write(removal(scope, found.pop(blocked.id).topic))
        return sorted(found.values(), key=lambda each: -len(each.backers))

    async def add(self, scope: Scope, member: str, topic: str) -> tuple[str, bool]:
        """Returns its id, and whether it is new. One that is listed already gains a backer."""
        id, key = secrets.token_hex(6), topic_key(topic)
        sql = f"""INSERT INTO suggestions SELECT ?, ?, ?, ?, ?, ?, ?, 0
                  WHERE ({_WAITING}) < {MOST_IN_A_CHANNEL}
                  AND ({_WAITING} AND member = ?) < {MOST_BY_A_MEMBER}
                  ON CONFLICT DO NOTHING RETURNING 1"""
        row = (id, scope.key, scope.server, member, topic, key, time.time())
        guard = (sql, *row, scope.key, scope.key, member)
        backing = ("INSERT INTO backers VALUES (?, ?)", id, member)
        if await self._database.write(guard, backing, lock=scope.key):
            return id, True
        sql = "SELECT id, struck FROM suggestions WHERE scope = ? AND key = ?"
        for listed, struck in await self._database.read(sql, scope.key, key):
            if struck:
                raise Conflict(_("A manager has struck that topic. Suggest another."))
            await self.back(scope, listed, member)
            return listed, False
        if (await self._database.read(_WAITING, scope.key))[0][0] >= MOST_IN_A_CHANNEL:
            raise OverLimit(
                _(
                    "This channel has its {count} suggestions. Back one of them: "
                    "`/hearhear schedule` leads to the list.",
                    count=MOST_IN_A_CHANNEL,
                )
            )
        raise OverLimit(
            _(
                "You have {count} suggestions waiting. You can make another when one of them "
                "has been debated.",
                count=MOST_BY_A_MEMBER,
            )
        )

    async def back(self, scope: Scope, id: str, member: str) -> None:
        sql = """INSERT INTO backers SELECT id, ? FROM suggestions
                 WHERE id = ? AND scope = ? AND struck = 0
                 ON CONFLICT (suggestion, member) DO UPDATE SET member = excluded.member
                 RETURNING 1"""
        if not await self._database.write((sql, member, id, scope.key)):
            raise Conflict(_(_GONE))

    async def strike(self, scope: Scope, id: str) -> None:
        """It stays stored, so that it cannot be suggested again."""
        sql = """UPDATE suggestions SET struck = 1 WHERE id = ? AND scope = ? AND struck = 0
                 RETURNING 1"""
        if not await self._database.write((sql, id, scope.key)):
            raise Conflict(_(_GONE))

    async def is_struck(self, scope: Scope, topic: str) -> bool:
        sql = "SELECT 1 FROM suggestions WHERE scope = ? AND key = ? AND struck = 1"
        return bool(await self._database.read(sql, scope.key, topic_key(topic)))
