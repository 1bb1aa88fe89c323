"""Give your speech, in a debate where you have a seat."""

from typing import TYPE_CHECKING

from pydantic import Field

from hearhear.bot.commands.command import Arguments, Command, Reply
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id
from hearhear.bot.debates.lookup import locate
from hearhear.bot.platform.scope import Invocation
from hearhear.engine.state.human_turns import human_speech
from hearhear.engine.state.options import MAX_SPEECH

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


class SpeakArguments(Arguments):
    text: str = Field(max_length=MAX_SPEECH, description="Your speech.")
    id: Id = None


async def speak(bot: "Bot", invocation: Invocation, arguments: SpeakArguments) -> Reply:
    member, prefer = invocation.member, ("waiting", "running")
    record = await locate(bot, invocation.place, arguments.id, prefer=prefer, member=member.id)
    live = await bot.live(record.id)
    await live.add(
        lambda now: human_speech(
            record.plan, now.record.log, member.id, member.name, arguments.text
        )
    )
    data = live.now.record.debate().to_json()
    await bot.dispatcher.wake(live)
    return Reply(f"Your speech is in {title(bot, record)}.", data=data, debate=record.id)


COMMAND = Command("speak", "Give your speech when the floor is yours.", SpeakArguments, speak)
