"""Private coaching on a debate in which the member spoke."""

from typing import Annotated

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.describing import links, title
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.practice.lookup import MOST_DEBATES, each_debate
from hearhear.bot.errors import Conflict, NotAllowed, NotFound
from hearhear.bot.starting.allowance import admit_ask
from hearhear.bot.starting.rules import still_allowed
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.log import Speech
from hearhear.i18n import _, in_language, pgettext
from hearhear.render.messages import Button


class CoachArguments(Arguments):
    id: Annotated[str | None, Trait.SUGGESTED] = Field(
        None, max_length=40, description="The debate's id. Default: the last in which you spoke."
    )


@command("Get private coaching on your last debate.", slow=True, confidential=True)
async def coach(context: CommandContext, arguments: CoachArguments) -> Reply:
    from hearhear.engine.practice.coaching import Coaching
    from hearhear.render.coaching import coaching_card

    services, member = context.services, context.invocation.member.id
    record = await _their_debate(context, arguments.id)
    stored = await services.store.coachings.get(record.id, member)
    with in_language(record.plan.audience_language):
        coaching = Coaching.model_validate_json(stored or await _write(context, record))
    card = coaching_card(
        record.debate(), coaching, title(services, record, 80), await links(services, record)
    )
    data = {"debate_id": record.id, **coaching.model_dump(mode="json")}
    return Reply(
        card=card,
        buttons=(Button(pgettext("button", "My record"), "record"),),
        data=data,
        debate=record.id,
    )


async def _their_debate(context: CommandContext, id: str | None) -> StoredDebate:
    archive, invocation = context.services.store.archive, context.invocation
    member, thread = invocation.member.id, invocation.place.thread
    if not id and thread:
        id = await archive.latest(invocation.scope, thread=thread)
    if id:
        record = await context.locate(id)
        if not _speeches(record, member):
            raise NotAllowed(_("You gave no speech in that debate, so there is nothing to coach."))
        if record.debate().status != "completed":
            raise Conflict(_("That debate is not over. Ask for coaching once it is."))
        return record
    ids = await archive.completed(invocation.scope, member, MOST_DEBATES)
    async for record in each_debate(archive, ids):
        if _speeches(record, member):
            return record
    raise NotFound(
        _(
            "You have not spoken in a finished debate here. Start one with the option `play`, "
            "which takes pro or con."
        )
    )


def _speeches(record: StoredDebate, member: str) -> list[Speech]:
    return [entry for entry in record.log if entry.kind == "speech" and entry.member == member]


async def _write(context: CommandContext, record: StoredDebate) -> str:
    """Pays for the coaching, and returns it as it is stored."""
    from hearhear.engine.practice.coaching import Coaching, coach_member

    services, scope, member = context.services, record.scope, context.invocation.member.id
    coachings, body = services.store.coachings, None
    if not await coachings.claim(record.id, member):
        raise Conflict(_("Your coaching is being written. Ask again in a moment."))
    try:
        await admit_ask(services, context.invocation)
        # Advice that came after their last speech could not have been followed.
        spoke_at = _speeches(record, member)[-1].at.timestamp()
        last = await coachings.last_before(scope, member, spoke_at)
        coaching = await coach_member(
            record.plan,
            record.log,
            member,
            Coaching.model_validate_json(last) if last else None,
            services.catalog,
            services.caller(scope, member),
            still_allowed(services, scope, (await context.channel()).model),
        )
        body = coaching.model_dump_json()
        return body
    finally:
        await coachings.settle(record.id, member, body)
