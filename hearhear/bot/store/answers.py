"""Members' questions to the judge, with the answers."""

from hearhear.bot.store.sql.database import Queries
from hearhear.engine.debate import AnsweredQuestion


class Answers(Queries):
    async def add(self, debate: str, member: str, answered: AnsweredQuestion) -> None:
        """Nothing is stored if the debate was deleted while the judge wrote."""
        sql = "INSERT INTO answers SELECT id, ?, ?, ? FROM debates WHERE id = ?"
        values = (answered.at.timestamp(), member, answered.model_dump_json())
        await self._database.write((sql, *values, debate))
