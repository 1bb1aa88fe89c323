"""Vote without a reaction."""

from contextlib import suppress

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Id, Short
from hearhear.bot.errors import Conflict
from hearhear.bot.store.votes import VoteRow, VoteTarget
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import InputError
from hearhear.engine.state.log import Phase
from hearhear.engine.state.progress import speeches_are_over
from hearhear.i18n import _
from hearhear.render.debate_cards import vote_bars
from hearhear.render.markdown import literal

_WITHDRAWN = "none"


class VoteArguments(Arguments):
    side: Short = Field(description="The side, such as pro or con; none takes your vote away.")
    id: Id = None
    phase: Phase | None = Field(None, description="Which vote. Default: the one that is open.")


@command("Vote for a side, as a reaction does.")
async def vote(context: CommandContext, arguments: VoteArguments) -> Reply:
    from hearhear.engine.planning.sides import find_side

    services = context.services
    record = await context.locate(arguments.id)
    plan, typed, member = record.plan, arguments.side.casefold(), context.invocation.member.id
    if not plan.votable:
        raise Conflict(_("That kind of debate has no sides to vote for."))
    target = VoteTarget(record.id, arguments.phase or open_phase(record.debate()))
    before = target.phase == "before"
    if target.phase in record.closed_votes:
        raise Conflict(
            _("The vote before the debate has closed.")
            if before
            else _("The vote after the debate has closed.")
        )
    side = None
    with suppress(InputError):
        side = find_side(plan.sides, typed, "side")
    if side:
        await services.store.votes.add(target, VoteRow(member, side.id))
        label = literal(side.label)
        done = (
            _("Your vote before the debate is for {side}.", side=label)
            if before
            else _("Your vote after the debate is for {side}.", side=label)
        )
    elif typed == _WITHDRAWN:
        await services.store.votes.withdraw(target, member)
        done = _("Your vote is taken away.")
        if context.invocation.scope.is_chat:
            done = _("Your typed vote is taken away. A reaction counts until you take it away too.")
    else:
        sides = ", ".join(each.label for each in plan.sides)
        raise InputError(
            _(
                'There is no side "{side}". Vote for one of: {sides}.',
                side=arguments.side,
                sides=sides,
            ),
            "side",
        )
    services.cards.refresh_soon(record.id)
    debate = record.debate(await services.voting.count(record))
    return Reply(f"{done}\n\n{vote_bars(debate)}", data=debate.votes.model_dump(), debate=record.id)


def open_phase(debate: DebateState) -> Phase:
    """The vote in which a member would take part now."""
    over = debate.status == "completed" or speeches_are_over(debate.plan, debate.log)
    return "after" if over else "before"
