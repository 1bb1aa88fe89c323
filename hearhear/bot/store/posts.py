"""What was sent to a chat platform, or was about to be."""

from dataclasses import dataclass, replace

from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.sql.database import Queries, Rows
from hearhear.engine.state.log import Phase

HEADLINE = "headline"
"""The key of the topic's message, which is outside the thread."""
POINTER = "pointer"
"""The key of the message that tells a team's thread of the decision drawn from it."""
_COLUMNS = "debate, key, part, position, message, done, phase"
_OWNED = "EXISTS (SELECT 1 FROM debates WHERE id = ? AND epoch = ?)"
_THIS = "debate = ? AND key = ? AND part = ?"


@dataclass(frozen=True)
class Post:
    """One message. Not `done` and with no `message`, it may or may not have been sent."""

    debate: str
    key: str
    part: int
    position: int
    message: str | None = None
    done: bool = False
    phase: Phase | None = None
    """The vote that reactions to it belong to."""

    @property
    def _identity(self) -> tuple[str, str, int]:
        return (self.debate, self.key, self.part)


class Posts(Queries):
    async def of(self, debate: str) -> list[Post]:
        return await self._select("debate", debate)

    async def with_message(self, message: str) -> list[Post]:
        """Slack's ids are unique only within a channel, so check the debate's scope."""
        return await self._select("message", message)

    async def save(self, post: Post, epoch: int) -> None:
        sql = f"""INSERT INTO posts SELECT ?, ?, ?, ?, ?, ?, ? WHERE {_OWNED}
                  ON CONFLICT (debate, key, part)
                  DO UPDATE SET message = excluded.message, done = excluded.done RETURNING 1"""
        values = (*post._identity, post.position, post.message, int(post.done), post.phase)
        if not await self._database.write((sql, *values, post.debate, epoch)):
            raise Superseded

    async def record_message(self, post: Post, message: str) -> str | None:
        """Store the post's message id unless it has one, and return the id that is stored.

        Carries no epoch: if a former owner and the new one both sent it, this picks one.
        """
        sql = f"UPDATE posts SET message = COALESCE(message, ?) WHERE {_THIS} RETURNING message"
        rows = await self._database.write((sql, message, *post._identity))
        return rows[0][0] if rows else None

    async def remove(self, post: Post, epoch: int) -> None:
        sql = f"DELETE FROM posts WHERE {_THIS} AND {_OWNED}"
        await self._database.write((sql, *post._identity, post.debate, epoch))

    async def clear(self, debate: str) -> list[Post]:
        """Delete a debate's posts, and return them."""
        sql = f"DELETE FROM posts WHERE debate = ? RETURNING {_COLUMNS}"
        return _posts(await self._database.write((sql, debate)))

    async def _select(self, column: str, value: str) -> list[Post]:
        sql = f"SELECT {_COLUMNS} FROM posts WHERE {column} = ? ORDER BY position"
        return _posts(await self._database.read(sql, value))


def _posts(rows: Rows) -> list[Post]:
    return [replace(Post(*row), done=bool(row[5])) for row in rows]
