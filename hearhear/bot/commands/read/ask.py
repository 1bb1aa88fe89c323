"""Question the judge."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.describing import links, title
from hearhear.bot.commands.fields import Id, Sentences
from hearhear.bot.errors import Conflict
from hearhear.bot.starting.allowance import admit_ask
from hearhear.bot.starting.rules import still_allowed
from hearhear.engine.debate import AnsweredQuestion
from hearhear.engine.state.casting import persona
from hearhear.i18n import _
from hearhear.render import ballot_text
from hearhear.render.markdown import literal, one_line


class AskArguments(Arguments):
    question: Sentences = Field(description="What you want to know about the debate.")
    id: Id = None


@command("Ask the judge about a debate.", public=True, slow=True, top_level=True)
async def ask(context: CommandContext, arguments: AskArguments) -> Reply:
    from hearhear.engine.judging.asking import answer

    services = context.services
    record = await context.locate(arguments.id, prefer=("completed",))
    debate, plan = record.debate(), record.plan
    if not debate.speeches:
        raise Conflict(_("Nobody has spoken in that debate yet. Ask again in a moment."))
    scope, member = context.invocation.scope, context.invocation.member
    judge = next((step.seat for step in plan.steps if step.returns == "ballot"), "")
    judges = plan.seat(judge).model if judge else None
    withdrawn = judges and still_allowed(services, scope, judges) is None
    model = services.models.resolve(None) if withdrawn else None
    await admit_ask(services, context.invocation)
    caller = services.caller(scope, member.id, None if withdrawn else record.connected_at)
    with context.in_language_of(record):
        found = await answer(plan, record.log, arguments.question, caller, model)
        text = ballot_text.answer_text(debate, found, await links(services, record))
        if scope.is_chat:
            asked = _(
                "{member}, on {topic}: {question}",
                member=literal(member.name),
                topic=title(services, record, 80),
                question=literal(one_line(arguments.question, 300)),
            )
            text = f"> {asked}\n\n{text}"
    answered = AnsweredQuestion(
        name=member.name,
        question=arguments.question,
        text=found.text,
        speeches=found.speeches,
        dropped_quotations=found.dropped_quotations,
    )
    await services.store.answers.add(record.id, member.id, answered)
    data = found.model_dump(
        mode="json", include={"text", "speeches", "covered", "dropped_quotations"}
    )
    return Reply(text, persona=persona(plan, record.log, judge), data=data, debate=record.id)
