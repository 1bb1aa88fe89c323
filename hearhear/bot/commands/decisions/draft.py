"""A decision as it was drawn from a thread, before the member has confirmed it."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field

from hearhear.bot.commands.command import CommandContext, Reply
from hearhear.bot.commands.play.debate import start
from hearhear.bot.commands.validation import validated
from hearhear.bot.errors import Conflict, NotAllowed, NotFound
from hearhear.bot.platform.scope import Place
from hearhear.bot.starting.rules import repeated
from hearhear.engine.state.options import Excerpt, Options
from hearhear.engine.values import Frozen
from hearhear.i18n import _

DraftId = Annotated[str, Field(max_length=40, description="The draft's id.")]


class DecisionDraft(Frozen):
    question: str
    options: list[str]
    constraints: list[str]
    files: str
    excerpts: tuple[Excerpt, ...]
    thread: str | None

    @classmethod
    async def load(cls, context: CommandContext, id: str) -> Self:
        member = context.invocation.member
        found = await context.services.store.drafts.get(context.invocation.scope, id)
        if found is None:
            raise NotFound(
                _("That draft is gone: one keeps for a day. Choose “Decide this” again.")
            )
        if found[0] != member.id and not member.manager:
            raise NotAllowed(
                _("That draft is another member's. Choose “Decide this” for your own.")
            )
        return cls.model_validate_json(found[1])

    async def start(self, context: CommandContext, id: str) -> Reply:
        """However often it is confirmed, a draft starts one debate."""
        listed = "".join(f"\n- {each}" for each in self.constraints)
        parts = [
            listed and f"Constraints:{listed}",
            self.files,
            *(e.passage for e in self.excerpts),
        ]
        options: dict[str, object] = {
            "topic": self.question,
            "format": "decision",
            "seats": self.options,
            "context": "\n\n".join(filter(None, parts)),
            "excerpts": self.excerpts,
        }
        once = replace(context.invocation, key=f"draft:{id}")
        if earlier := await repeated(context.services, once):
            raise Conflict(_("That draft has started already, as `{id}`.", id=earlier.id))
        if not once.thread_only:  # The speeches would bury the team's own thread.
            once = replace(once, place=Place(once.scope))
        if self.thread not in (once.place.thread, once.scope.channel):
            options["source_thread"] = self.thread
        return await start(replace(context, invocation=once), validated(Options, options))
