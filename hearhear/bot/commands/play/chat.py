"""Talk with the assistant or with a persona."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, StringConstraints

from hearhear.bot.commands.command import Arguments, Command, NotFound, Reply
from hearhear.bot.commands.conversation import Speaker, converse
from hearhear.bot.commands.fields import Id, Short
from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.debates.lookup import locate, seated_personas
from hearhear.bot.platform.scope import Invocation, Place
from hearhear.bot.starting.rules import still_allowed
from hearhear.bot.store.chats import Exchange
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.errors import InputError
from hearhear.engine.formats.toml_files import choose_from
from hearhear.render.markdown import literal, one_line

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


_REMEMBERED = 100


class ChatArguments(Arguments):
    message: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)
    ] = Field(description="What you want to say.")
    persona: Short | None = Field(
        None, description="Who answers: a persona's name, or a seat such as pro."
    )
    id: Id = None


async def chat(bot: "Bot", invocation: Invocation, arguments: ChatArguments) -> Reply:
    place, member = invocation.place, invocation.member
    speaker = await _speaker(bot, place, arguments)
    earlier = await bot.store.chats.latest(place, _REMEMBERED)
    asked = Exchange(member.id, member.name, arguments.message, speaker.persona.name, "")
    channel = await ChannelSettings.of(bot.store, invocation)
    model = still_allowed(bot, place.scope, channel.model)
    text = await converse(bot.caller(place.scope), model, bot.catalog, speaker, earlier, asked)
    await bot.store.chats.add(place, asked._replace(reply=text))
    data = {"text": text, "persona": speaker.persona.name}
    if place.scope.is_chat:
        text = f"> {literal(member.name)}: {literal(one_line(arguments.message, 150))}\n\n{text}"
    return Reply(text, persona=speaker.persona if arguments.persona else None, data=data)


async def _speaker(bot: "Bot", place: Place, arguments: ChatArguments) -> Speaker:
    record = await _debate_at_hand(bot, place, arguments)
    if not arguments.persona:
        return Speaker(debate=record.debate() if record else None)
    wanted = arguments.persona.casefold().lstrip("@")
    seated = seated_personas(record) if record else {}
    for key, persona in [*seated.items(), *bot.catalog.personas().items()]:
        if wanted in (key, persona.name.casefold(), *persona.name.casefold().split()):
            if record and seated.get(key) is persona:
                return Speaker(persona, record.debate(), key)
            return Speaker(persona)
    names = [persona.name for persona in (seated or bot.catalog.personas()).values()]
    remedy = choose_from(arguments.persona, names)
    raise InputError(f'There is no persona called "{arguments.persona}". {remedy}', "persona")


async def _debate_at_hand(
    bot: "Bot", place: Place, arguments: ChatArguments
) -> StoredDebate | None:
    """The assistant knows a debate in its thread only; a persona knows the latest."""
    if arguments.id:
        return await locate(bot, place, arguments.id)
    with suppress(NotFound):
        record = await locate(bot, place, None)
        if arguments.persona or (place.thread and record.thread == place.thread):
            return record
    return None


COMMAND = Command(
    "chat",
    "Talk with the assistant, or with one of the personas.",
    ChatArguments,
    chat,
    public=True,
    top_level=True,
)
