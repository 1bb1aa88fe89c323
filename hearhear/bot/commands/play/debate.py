"""Start a debate."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import (
    Listed,
    Short,
    Suggested,
    items,
    mentions,
    pairs,
    points_at_material,
)
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.commands.validation import validated
from hearhear.bot.platform.scope import Member
from hearhear.bot.starting.rules import require_may_start
from hearhear.bot.starting.start import fallback_language, start_debate
from hearhear.engine.errors import InputError
from hearhear.engine.state import options
from hearhear.engine.state.log import Log
from hearhear.engine.state.options import Human, Options
from hearhear.i18n import N_, _, in_language
from hearhear.render.markdown import literal, one_line

_NO_SUBJECT = N_(
    "Tell me what to debate, as in `debate Should we move to Postgres?`, or "
    "choose “Debate this” in a message's menu."
)
_ANYONE = ("anyone", "anybody", "open")
_PASSED_ON = {
    "topic", "rounds", "format", "context", "language", "words", "temperature", "judge", "model",
    "fact_check", "fact_check_retries", "search", "mean", "generate_names", "style", "floor",
    "difficulty", "open_seats",
}  # fmt: skip


class DebateArguments(Arguments):
    topic: options.Topic = Field(description="What to debate.")
    rounds: options.Rounds | None = Field(
        None, description="Rounds before the closing. Default: by format."
    )
    format: Suggested | None = Field(None, description="The kind of debate; `formats` lists them.")
    context: options.Context | None = Field(
        None, description="Background for the speakers and judge."
    )
    style: Suggested | None = Field(None, description="formal, casual, simple, expert or roast.")
    seats: Listed | None = Field(
        None, description="The two sides, or the options or countries, with commas between."
    )
    play: Short | None = Field(None, description="Take a side, such as pro or con, or one seat.")
    opponent: Annotated[Short | None, Trait.CHAT_ONLY, Trait.MENTIONS] = Field(
        None, description="With `play`: the member who takes the other side, or anyone."
    )
    open_seats: Annotated[bool | None, Trait.CHAT_ONLY] = Field(
        None, description="Members take seats by button, and models fill the rest."
    )
    difficulty: options.Difficulty | None = Field(
        None, description="How well the model argues against you. The judge marks as ever."
    )
    floor: Annotated[options.FloorSeconds | None, Trait.CHAT_ONLY] = Field(
        None, description="Seconds for members' questions, before the closings."
    )
    language: options.Language | None = Field(None, description="The language to debate in.")
    words: options.Words | None = Field(None, description="Words in a speech. Default: by format.")
    temperature: options.Temperature | None = Field(
        None, description="How freely the models write."
    )
    judge: bool | None = Field(None, description="Whether a judge rules. Default: yes.")
    model: Suggested | None = Field(None, description="The model, as provider:name.")
    fact_check: bool | None = Field(
        None, description="Check figures and citations before each speech is posted."
    )
    fact_check_retries: options.Retries | None = Field(
        None, description="Rewrites allowed after a failed check. Default: 2."
    )
    search: bool | None = Field(
        None, description="Whether to search for evidence, where search is set up."
    )
    mean: options.Mean | None = Field(
        None, description="How the judges' running score is averaged."
    )
    judge_models: Listed | None = Field(
        None, description="The judge's model, or several for a panel, with commas between."
    )
    seat_models: Listed | None = Field(
        None, description="A model for each seat: pro=provider:name, con=provider:name."
    )
    names: Listed | None = Field(
        None, description="Personas' names, for managers: pro=Ada, con=Bob."
    )
    generate_names: bool | None = Field(
        None, description="Make up personas' names to suit the topic, for managers."
    )


@command(
    "Have personas debate a topic before a judge.",
    top_level=True,
    posts_debate=True,
    runs_debate=True,
    reads_material=True,
    takes_file="Text, Word, PDF or a web page, as context.",
    form=("topic", "seats", "format", "style"),
)
async def debate(context: CommandContext, arguments: DebateArguments) -> Reply:
    chosen, caveat = await options_of(context, arguments)
    reply = await start(context, chosen)
    return replace(reply, text=f"{reply.text} {caveat}".rstrip())


async def options_of(context: CommandContext, arguments: DebateArguments) -> tuple[Options, str]:
    """And what could not be read of the material."""
    if arguments.names or arguments.generate_names:
        require_manager(
            context.invocation.member, _("Only those who manage this channel may name personas.")
        )
    chosen = arguments.model_dump(include=_PASSED_ON, exclude_none=True) | {
        "seats": items(arguments.seats),
        "judge_models": items(arguments.judge_models),
        "seat_models": pairs(arguments.seat_models, "seat_models", "pro=openai:gpt-5"),
        "names": pairs(arguments.names, "names", "pro=Ada, con=Bob"),
        "humans": await _humans(context, arguments),
    }
    if context.invocation.material:
        await require_may_start(context.services, context.invocation, await context.channel())
    material = await context.material()
    chosen["context"] = "\n\n".join(filter(None, [arguments.context, material.text]))
    chosen["excerpts"] = material.messages
    if context.invocation.scope.is_chat and points_at_material(arguments.topic):
        if not material.subject:
            raise InputError(material.caveat or _(_NO_SUBJECT), "topic")
        chosen["topic"] = one_line(material.subject, options.MAX_TOPIC)
    return validated(Options, chosen), material.caveat


async def start(context: CommandContext, chosen: Options, notes: Log = ()) -> Reply:
    debate = await start_debate(
        context.services, context.dispatcher, context.invocation, chosen, notes=notes
    )
    topic = literal(one_line(debate.topic, 200))
    text = _("Starting the debate on **{topic}** (`{id}`).", topic=topic, id=debate.id)
    return Reply(text, data=debate.to_json(), debate=debate.id)


async def _humans(context: CommandContext, arguments: DebateArguments) -> dict[str, Human]:
    member = context.invocation.member
    side = arguments.play or ("pro" if arguments.opponent else None)
    if side is None:
        return {}
    if arguments.open_seats:
        raise InputError(
            _(
                "With `open_seats`, everyone takes a seat by button. Leave out `play` and "
                "`opponent`."
            ),
            "open_seats",
        )
    humans = {side: Human(member=member.id, name=member.name)}
    if not arguments.opponent:
        return humans
    from hearhear.engine.planning.sides import find_side, make_sides, rivals_named

    channel = await context.channel()
    catalog = context.services.catalog
    format = catalog.format(arguments.format or channel.format or "standard")
    if len(format.fixed_sides) != 2:
        raise InputError(_("An opponent needs a format with two sides."), "opponent")
    sides = make_sides(
        format,
        validated(
            Options,
            {
                "topic": arguments.topic,
                "language": arguments.language or channel.language,
                "seats": items(arguments.seats) or rivals_named(arguments.topic, [side]),
            },
        ),
        catalog,
    )
    [other] = (each.id for each in sides if each != find_side(sides, side, "play"))
    with in_language(arguments.language, channel.language, fallback_language(context.invocation)):
        return humans | {other: _opponent(arguments.opponent, member)}


def _opponent(typed: str, member: Member) -> Human:
    if typed.lower() in _ANYONE:
        return Human(member=None, name=_("A challenger"))
    for id, name in mentions(typed).items():
        if id != member.id and typed.startswith("<@") and not typed.startswith("<@&"):
            return Human(member=id, name=name or _("The opponent"), invited=True)
    raise InputError(_("As `opponent`, @mention another member or write `anyone`."), "opponent")
