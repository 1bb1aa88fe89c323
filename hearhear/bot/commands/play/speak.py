"""Give your speech, in a debate where you have a seat."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id
from hearhear.engine.state.human_turns import human_speech
from hearhear.engine.state.options import MAX_SPEECH


class SpeakArguments(Arguments):
    text: str = Field(max_length=MAX_SPEECH, description="Your speech.")
    id: Id = None


@command("Give your speech when the floor is yours.", runs_debate=True)
async def speak(context: CommandContext, arguments: SpeakArguments) -> Reply:
    member, prefer = context.invocation.member, ("waiting", "running")
    record = await context.locate(arguments.id, prefer=prefer, member=member.id)
    log = await context.services.open_debates.require(record.id)
    speech = member.id, member.name, arguments.text
    await log.add(lambda now: human_speech(record.plan, now.record.log, *speech))
    data = log.now.record.debate().to_json()
    await context.dispatcher.wake(log)
    text = f"Your speech is in {title(context.services, record)}."
    return Reply(text, data=data, debate=record.id)
