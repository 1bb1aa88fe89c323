"""Add a fact to a debate."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id, Sentences
from hearhear.bot.commands.rights import require_manager, require_manager_between_people
from hearhear.bot.debates.debate_log import ACTIVE, Snapshot
from hearhear.bot.errors import Conflict, OverLimit
from hearhear.bot.platform.scope import Member
from hearhear.bot.starting import rules
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.human_turns import has_former_member
from hearhear.engine.state.log import Note
from hearhear.engine.state.progress import speeches_are_over
from hearhear.i18n import _, sentences

# Each note after the ballot costs a new ruling.
MOST_NOTES, MOST_A_MEMBER = 20, 5


class NoteArguments(Arguments):
    text: Sentences = Field(description="The fact that the speakers and the judge should know.")
    id: Id = None


@command("Add a fact to a debate. After the ballot, the judge rules again.", runs_debate=True)
async def note(context: CommandContext, arguments: NoteArguments) -> Reply:
    services = context.services
    record = await context.locate(arguments.id, prefer=ACTIVE)
    member = context.invocation.member
    (await context.channel()).require_allowed(arguments.text, "note")

    def write(now: Snapshot) -> Note | None:
        notes = [entry for entry in now.record.log if isinstance(entry, Note)]
        if any((each.member, each.text) == (member.id, arguments.text) for each in notes):
            return None  # It was sent twice.
        if now.record.plan.decided_by == "swing" and "after" in now.record.closed_votes:
            raise Conflict(_("That debate's vote has closed, so its result stands."))
        _require_allowed_in_room(member, now.record)
        if has_former_member(now.record.plan):
            raise Conflict(_("A speaker has had their words deleted, so the result stands."))
        if speeches_are_over(now.record.plan, now.record.log):
            require_manager_between_people(member, now.record)
        writers = [each.member for each in notes]
        if len(writers) >= MOST_NOTES:
            raise OverLimit(
                _("That debate has reached its limit of {limit} notes.", limit=MOST_NOTES)
            )
        if writers.count(member.id) >= MOST_A_MEMBER and not member.manager:
            raise OverLimit(
                _("You have reached the limit of {limit} notes in a debate.", limit=MOST_A_MEMBER)
            )
        return Note(member=member.id, name=member.name, text=arguments.text)

    log = await services.open_debates.require(record.id)
    await rules.reopen(services, context.invocation, log, write)
    debate = log.now.record.debate()
    await context.dispatcher.wake(log)
    effect = _effect(record, reopened=debate.status in ACTIVE)
    return Reply(
        sentences(_("Noted in {topic}.", topic=title(services, record)), effect),
        data=debate.to_json(),
        debate=record.id,
    )


def _effect(before: StoredDebate, *, reopened: bool) -> str:
    if before.debate().status != "completed":
        if before.plan.decides:
            return _("Later speakers and the analyst will see it.")
        return _("Later speakers and the judge will see it.")
    if before.plan.decides:
        return _("The analyst is writing a new memo.")
    return _("The judge is ruling again.") if reopened else ""


def _require_allowed_in_room(member: Member, record: StoredDebate) -> None:
    """In a tournament a note would get round the word limit, or buy a second ballot."""
    if record.is_room:
        require_manager(
            member, _("Only those who manage this channel may add a note in a tournament.")
        )
        if speeches_are_over(record.plan, record.log):
            raise Conflict(_("That room's speeches are over. To change its result, overrule it."))
