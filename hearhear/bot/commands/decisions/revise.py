"""Correct a decision that was drawn from a thread, and start it."""

import re
from collections.abc import Mapping

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, FormContents, Reply, command
from hearhear.bot.commands.decisions.draft import DecisionDraft, DraftId
from hearhear.bot.commands.fields import Sentences, items
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import Topic
from hearhear.i18n import _

_BULLET = re.compile(r"\A\s*(?:[-*•]|\d[.)]) ")


class ReviseArguments(Arguments):
    question: Topic = Field(description="What must be decided.")
    options: Sentences = Field(description="Two to five, one on each line.")
    draft: DraftId
    constraints: str = Field("", max_length=3000, description="Hard limits, one on each line.")


async def _as_drawn(context: CommandContext, given: Mapping[str, str]) -> FormContents:
    draft = await DecisionDraft.load(context, given.get("draft", ""))
    lists = {"options": draft.options, "constraints": draft.constraints}
    return FormContents({"question": draft.question} | {k: "\n".join(v) for k, v in lists.items()})


@command(
    "Correct a decision that was drawn, and start it.",
    listed=False,
    in_terminal=False,
    posts_debate=True,
    form=("question", "options", "constraints"),
    prefill=_as_drawn,
)
async def revise(context: CommandContext, arguments: ReviseArguments) -> Reply:
    from hearhear.engine.planning.proposal import MOST_OPTIONS

    draft = await DecisionDraft.load(context, arguments.draft)
    options = _lines(arguments.options) if "\n" in arguments.options else items(arguments.options)
    if not 2 <= len(options) <= MOST_OPTIONS:
        raise InputError(
            _("Give 2 to {limit} options, one on each line.", limit=MOST_OPTIONS), "options"
        )
    changes = {
        "question": arguments.question,
        "options": options,
        "constraints": _lines(arguments.constraints),
    }
    return await draft.model_copy(update=changes).start(context, arguments.draft)


def _lines(text: str) -> list[str]:
    return [item for line in text.splitlines() if (item := _BULLET.sub("", line).strip())]
