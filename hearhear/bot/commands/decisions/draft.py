"""A decision as it was drawn from a thread, before the member has confirmed it."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field

from hearhear.bot.commands.command import CommandContext, Reply
from hearhear.bot.commands.play.debate import start
from hearhear.bot.commands.validation import validated
from hearhear.bot.errors import NotAllowed, NotFound
from hearhear.engine.state.options import Excerpt, Options
from hearhear.engine.values import Frozen

DraftId = Annotated[str, Field(max_length=40, description="The draft's id.")]


class DecisionDraft(Frozen):
    question: str
    options: list[str]
    constraints: list[str]
    files: str
    excerpts: tuple[Excerpt, ...]

    @classmethod
    async def load(cls, context: CommandContext, id: str) -> Self:
        member = context.invocation.member
        found = await context.services.store.drafts.get(context.invocation.scope, id)
        if found is None:
            raise NotFound("That draft is gone: one keeps for a day. Choose “Decide this” again.")
        if found[0] != member.id and not member.manager:
            raise NotAllowed("That draft is another member's. Choose “Decide this” for your own.")
        return cls.model_validate_json(found[1])

    async def start(self, context: CommandContext, id: str) -> Reply:
        """However often it is confirmed, a draft starts one debate."""
        listed = "".join(f"\n- {each}" for each in self.constraints)
        parts = [
            listed and f"Constraints:{listed}",
            self.files,
            *(e.passage for e in self.excerpts),
        ]
        options = {
            "topic": self.question,
            "format": "decision",
            "seats": self.options,
            "context": "\n\n".join(filter(None, parts)),
            "excerpts": self.excerpts,
        }
        once = replace(context.invocation, key=f"draft:{id}")
        return await start(replace(context, invocation=once), validated(Options, options))
