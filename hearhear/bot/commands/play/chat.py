"""Talk with the assistant or with a persona."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import Field, StringConstraints

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.conversation import Speaker, converse
from hearhear.bot.commands.fields import Id, Suggested
from hearhear.bot.debates.lookup import seated_personas
from hearhear.bot.errors import NotFound
from hearhear.bot.platform.scope import WEB
from hearhear.bot.starting.allowance import admit_ask
from hearhear.bot.starting.rules import still_allowed
from hearhear.bot.store.chats import Exchange
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.errors import InputError
from hearhear.engine.formats.toml_files import choose_from
from hearhear.i18n import _, sentences
from hearhear.render.markdown import literal, one_line
from hearhear.render.tables import tables_as_lists

_REMEMBERED = 100
NO_DEBATE = "none"
"""As the `id`, it keeps a persona from knowing the latest debate."""


class ChatArguments(Arguments):
    message: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)
    ] = Field(description="What you want to say.")
    persona: Suggested | None = Field(
        None, description="Who answers: a persona's name, or a seat such as pro."
    )
    id: Id = None


@command(
    "Talk with the assistant, or with one of the personas.",
    public=True,
    slow=True,
    top_level=True,
    reads_material=True,
)
async def chat(context: CommandContext, arguments: ChatArguments) -> Reply:
    services = context.services
    place, member = context.invocation.place, context.invocation.member
    record = await _known_debate(context, arguments)
    speaker = replace(_speaker(context, arguments, record), commands=_abilities(context))
    await admit_ask(services, context.invocation)
    with context.in_language_of(record):
        material = await context.material()
    # A channel's members talk together. The API's users are strangers, unless they share a thread.
    alone = place.scope == WEB and not place.thread
    earlier = await services.store.chats.latest(place, _REMEMBERED, member.id if alone else None)
    asked = Exchange(member.id, member.name, arguments.message, speaker.persona.name, "")
    channel = await context.channel()
    model = still_allowed(services, place.scope, channel.model)
    caller = services.caller(place.scope, member.id)
    text = await converse(caller, model, services.catalog, speaker, earlier, asked, material.text)
    await services.store.chats.add(place, asked._replace(reply=text))
    known = speaker.debate.id if speaker.debate else None
    data = {"text": text, "persona": speaker.persona.name, "debate_id": known}
    if place.scope.is_chat:
        said = literal(one_line(arguments.message, 150))
        text = f"> {literal(member.name)}: {said}\n\n{tables_as_lists(text)}"
        text += f"\n\n*{material.caveat}*" if material.caveat else ""
    return Reply(text, persona=speaker.persona if arguments.persona else None, data=data)


def _abilities(context: CommandContext) -> str:
    lines = [
        f"{'/' if each.top_level else '/hearhear '}{each.name}: {each.summary}"
        for each in context.commands.values()
        if each.listed
    ]
    catalog, options = context.services.catalog, context.commands["debate"].parameters
    return "\n".join(
        [
            *lines,
            f"Options of /debate: {', '.join(each.name for each in options)}",
            f"Formats: {', '.join(each.name for each in catalog.formats())}",
            f"Styles: {', '.join(catalog.styles())}",
        ]
    )


def _speaker(
    context: CommandContext, arguments: ChatArguments, record: StoredDebate | None
) -> Speaker:
    if not arguments.persona:
        return Speaker(debate=record.debate() if record else None)
    wanted = arguments.persona.casefold().lstrip("@")
    seated = seated_personas(record) if record else {}
    for key, persona in [*seated.items(), *context.services.catalog.personas().items()]:
        if wanted in (key, persona.name.casefold(), *persona.name.casefold().split()):
            if record and seated.get(key) is persona:
                return Speaker(persona, record.debate(), key)
            return Speaker(persona)
    names = [persona.name for persona in (seated or context.services.catalog.personas()).values()]
    remedy = choose_from(arguments.persona, names)
    raise InputError(
        sentences(_('There is no persona called "{name}".', name=arguments.persona), remedy),
        "persona",
    )


async def _known_debate(context: CommandContext, arguments: ChatArguments) -> StoredDebate | None:
    """The assistant knows a debate in its thread only; a persona knows the latest."""
    if arguments.id:
        return None if arguments.id == NO_DEBATE else await context.locate(arguments.id)
    thread = context.invocation.place.thread
    with suppress(NotFound):
        record = await context.locate(None)
        if arguments.persona or (thread and record.thread == thread):
            return record
    return None
