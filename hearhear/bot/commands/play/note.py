"""Add a fact to a debate."""

from typing import TYPE_CHECKING

from pydantic import Field

from hearhear.bot.commands.command import Arguments, Command, OverLimit, Reply
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id, Sentences
from hearhear.bot.debates.debate_log import GOING, Snapshot
from hearhear.bot.debates.lookup import locate
from hearhear.bot.platform.scope import Invocation
from hearhear.bot.starting import rules
from hearhear.engine.state.log import Note

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


# Each note after the ballot costs a new ruling.
MOST_NOTES, MOST_A_MEMBER = 20, 5


class NoteArguments(Arguments):
    text: Sentences = Field(description="The fact that the speakers and the judge should know.")
    id: Id = None


async def note(bot: "Bot", invocation: Invocation, arguments: NoteArguments) -> Reply:
    record = await locate(bot, invocation.place, arguments.id, prefer=GOING)
    member = invocation.member

    def write(now: Snapshot) -> Note:
        writers = [entry.member for entry in now.record.log if isinstance(entry, Note)]
        if len(writers) >= MOST_NOTES:
            raise OverLimit(f"That debate has reached its limit of {MOST_NOTES} notes.")
        if writers.count(member.id) >= MOST_A_MEMBER and not member.manager:
            raise OverLimit(f"You have reached the limit of {MOST_A_MEMBER} notes in a debate.")
        return Note(member=member.id, name=member.name, text=arguments.text)

    live = await bot.live(record.id)
    await rules.reopen(bot, live, write)
    debate = live.now.record.debate()
    await bot.dispatcher.wake(live)
    if record.debate().status != "completed":
        effect = " Later speakers and the judge will see it."
    else:
        effect = " The judge is ruling again." if debate.status in GOING else ""
    return Reply(f"Noted in {title(bot, record)}.{effect}", data=debate.to_json(), debate=record.id)


COMMAND = Command(
    "note", "Add a fact to a debate. After the ballot, the judge rules again.", NoteArguments, note
)
