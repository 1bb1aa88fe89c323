"""Put a question from the floor."""

from typing import Annotated

from pydantic import Field, StringConstraints

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Id
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.bot.errors import Conflict, OverLimit
from hearhear.engine.state.floor import is_floor_open
from hearhear.engine.state.log import Question
from hearhear.i18n import _

MOST_QUESTIONS = 10
"""Each is a message in the thread."""


class QuestionArguments(Arguments):
    question: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)
    ] = Field(description="What every side should answer.")
    id: Id = None


@command(
    "Put a question to the speakers, while the floor is open.", listed=False, in_terminal=False
)
async def question(context: CommandContext, arguments: QuestionArguments) -> Reply:
    member = context.invocation.member
    record = await context.locate(arguments.id, prefer=("waiting",))
    (await context.channel()).require_allowed(arguments.question, "question")

    def write(now: Snapshot) -> Question | None:
        asked = [entry for entry in now.record.log if isinstance(entry, Question)]
        own = [each.text for each in asked if each.member == member.id]
        if own == [arguments.question]:
            return None  # It was sent twice.
        if not is_floor_open(now.record.log):
            raise Conflict(_("The floor is not open. You can still `/ask` the judge."))
        if own:
            raise OverLimit(_("Each member may put one question. You can back others."))
        if len(asked) >= MOST_QUESTIONS:
            raise OverLimit(
                _("The floor has its {limit} questions. Back one of them.", limit=MOST_QUESTIONS)
            )
        return Question(member=member.id, name=member.name, text=arguments.question)

    log = await context.services.open_debates.require(record.id)
    await log.add(write)
    await context.dispatcher.wake(log)
    return Reply(_("Your question is in the thread, where others can back it."), debate=record.id)
