"""Give your speech, in a debate where you have a seat."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id, points_at_material
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.bot.errors import Conflict
from hearhear.engine.state.human_turns import human_speech
from hearhear.engine.state.log import Speech
from hearhear.engine.state.options import MAX_SPEECH

_TWICE = timedelta(seconds=20)
"""The same words within this time were sent twice, and must not become the next speech too."""


class SpeakArguments(Arguments):
    text: Annotated[str, Trait.LONG] = Field(max_length=MAX_SPEECH, description="Your speech.")
    id: Id = None


@command("Give your speech when the floor is yours.", runs_debate=True, reads_material=True)
async def speak(context: CommandContext, arguments: SpeakArguments) -> Reply:
    member, prefer = context.invocation.member, ("waiting", "running")
    record = await context.locate(arguments.id, prefer=prefer, member=member.id)
    log = await context.services.open_debates.require(record.id)
    text = arguments.text
    if context.invocation.material:
        human_speech(record.plan, log.entries, member.id, member.name, text)  # Is it their turn?
        typed = [] if points_at_material(text) else [text]
        text = "\n\n".join([*typed, *(await context.material()).files])
    (await context.channel()).require_allowed(text, "speech")

    def write(now: Snapshot) -> Speech:
        own = [each for each in now.record.debate().speeches if each.member == member.id]
        same = own and own[-1].text == text.strip()
        if same and context.invocation.scope.is_chat and datetime.now(UTC) - own[-1].at < _TWICE:
            raise Conflict("I have that speech already. To give it again, wait a moment.")
        return human_speech(record.plan, now.record.log, member.id, member.name, text)

    await log.add(write)
    data = log.now.record.debate().to_json()
    await context.dispatcher.wake(log)
    text = f"Your speech is in {title(context.services, record)}."
    return Reply(text, data=data, debate=record.id)
