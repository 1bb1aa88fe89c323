"""Hold a debate again, with the sides exchanged."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.commands.play.debate import start
from hearhear.bot.debates.debate_log import ACTIVE
from hearhear.bot.errors import NotAllowed
from hearhear.bot.starting.rules import repeated
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.human_turns import has_former_member
from hearhear.engine.state.log import Log
from hearhear.i18n import _

_SECOND_PRESS = timedelta(minutes=5)


@command(
    "Debate it again, with the models and personas changing sides.",
    posts_debate=True,
    runs_debate=True,
)
async def rematch(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await context.locate(arguments.id, prefer=("completed",))
    options = record.plan.options
    asker, seated = context.invocation.member.id, {each.member for each in options.humans.values()}
    if seated and asker not in seated:
        raise NotAllowed(_("Only a member who spoke in that debate may ask for its rematch."))
    if has_former_member(record.plan):
        raise NotAllowed(_("Your opponent has had their data deleted. Start a new debate."))
    humans = {
        side: human.model_copy(update={"invited": human.member not in (None, asker)})
        for side, human in options.humans.items()
    }
    changes = {"swap_sides": not options.swap_sides, "humans": humans, "cast": options.cast or 0}
    again = options.model_copy(update=changes)
    for number in count():
        # Presses that race share a key, and so start one debate.
        there = replace(
            context.invocation, place=record.origin, key=f"rematch:{record.id}:{number}"
        )
        earlier = await repeated(context.services, there)
        if earlier is None or _is_fresh(earlier):
            break
    if earlier is None:
        return await start(replace(context, invocation=there), again, _notes(record))
    text = _("Its rematch has started already: {topic}.", topic=title(context.services, earlier))
    return Reply(text, data=earlier.debate().to_json(), debate=earlier.id)


def _notes(record: StoredDebate) -> Log:
    """A decision is made again on all that the team has learnt."""
    notes = [e for e in record.log if e.kind == "note" and e.member and record.plan.decides]
    return tuple(note.model_copy(update={"number": n}) for n, note in enumerate(notes, 1))


def _is_fresh(rematch: StoredDebate) -> bool:
    recent = rematch.scope.is_chat and datetime.now(UTC) - rematch.created_at < _SECOND_PRESS
    return recent or rematch.debate().status in ACTIVE
