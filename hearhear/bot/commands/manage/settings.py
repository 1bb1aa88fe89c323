"""A channel's defaults and rules."""

from typing import Annotated, Any

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Listed, Suggested, items, mentions, pairs
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.commands.validation import in_code
from hearhear.bot.debates.channel_settings import EVERYONE, MANAGERS, ChannelSettings
from hearhear.bot.platform.scope import Member
from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.state.options import FloorSeconds, Language, Rounds
from hearhear.i18n import _, ngettext, pgettext
from hearhear.render.markdown import literal
from hearhear.render.names import format_name

_CLEARED = ("default", "none", "off")


class SettingsArguments(Arguments):
    format: Suggested | None = Field(None, description="The default format.")
    rounds: Rounds | None = Field(None, description="The default number of rounds.")
    language: Language | None = Field(None, description="The default language, or none.")
    style: Suggested | None = Field(None, description="The default style, or none.")
    names: Listed | None = Field(None, description="Personas' names, as pro=Ada, con=Bob, or none.")
    starters: Annotated[Listed | None, Trait.CHAT_ONLY, Trait.MENTIONS] = Field(
        None, description="Who may start a debate: everyone, managers, or @mentions."
    )
    blocked: Listed | None = Field(
        None,
        description="Words that members may not put in a debate, with commas between, or none.",
    )
    pace: Annotated[int | None, Trait.CHAT_ONLY] = Field(
        None, ge=0, le=300, description="Seconds between speeches, for reading."
    )
    voting_window: Annotated[int | None, Trait.CHAT_ONLY] = Field(
        None,
        ge=0,
        le=86_400,
        description="Seconds that the ballot is held back while members vote.",
    )
    floor: Annotated[FloorSeconds | None, Trait.CHAT_ONLY] = Field(
        None, description="Seconds for members' questions, before the closings."
    )
    spoilers: Annotated[bool | None, Trait.CHAT_ONLY] = Field(
        None, description="Name the winner in the channel, and not only in the thread."
    )
    strict_words: bool | None = Field(
        None, description="Hand back a member's speech that is over its word limit."
    )
    reset: bool | None = Field(None, description="Go back to the defaults first.")


@command("Show or change this channel's defaults and rules.", all_named=True)
async def settings(context: CommandContext, arguments: SettingsArguments) -> Reply:
    invocation = context.invocation
    scope, given = invocation.scope, arguments.model_dump(exclude_none=True)
    channel = await context.channel()
    if given:
        require_manager(invocation.member)
        kept = {} if given.pop("reset", False) else channel.model_dump()
        for name, value in given.items():
            kept.pop(name, None)
            if not (isinstance(value, str) and value.lower() in _CLEARED and name != "starters"):
                kept[name] = _read(context.services.catalog, name, value)
        channel = ChannelSettings.model_validate(kept)
        await channel.save(context.services.store, scope)
    heading = _("**Settings saved**") if arguments.model_fields_set else _("**Settings**")
    lines = [f"- `{name}` {value}" for name, value in _shown(channel, invocation.member).items()]
    return Reply("\n".join([heading, *lines]), data=channel.model_dump(mode="json"))


def _read(catalog: Catalog, name: str, value: Any) -> Any:
    match name:
        case "format":
            return catalog.format(value).name
        case "style":
            return catalog.style(value)
        case "names":
            return _names(catalog, value)
        case "blocked":
            return items(value)
        case "starters":
            if value.lower() in (EVERYONE, MANAGERS):
                return [value.lower()]
            if not mentions(value):
                raise InputError(
                    _("As `starters`, write `everyone` or `managers`, or @mention members."), name
                )
            return list(mentions(value))
    return value


def _names(catalog: Catalog, typed: str) -> dict[str, str]:
    names = pairs(typed, "names", "pro=Ada, con=Bob")
    seats = dict.fromkeys(seat.id for each in catalog.formats() for seat in each.seats)
    for seat, name in names.items():
        if seat not in seats:
            raise InputError(
                _(
                    'No format has a seat "{seat}". The seats are: {seats}.',
                    seat=seat,
                    seats=in_code(seats),
                ),
                "names",
            )
        if len(name) > 200:
            raise InputError(_("A name is over the limit of 200 characters."), "names")
    return names


def _shown(channel: ChannelSettings, member: Member) -> dict[str, str]:
    # Showing everyone the blocked words would show them what to get round.
    blocked = (
        literal(", ".join(channel.blocked))
        if member.manager
        else ngettext("{count} word", "{count} words", len(channel.blocked))
    )
    names = literal(", ".join(map("=".join, channel.names.items())))
    none, yes, no = (
        pgettext("setting", "none"),
        pgettext("setting", "yes"),
        pgettext("setting", "no"),
    )
    return {
        "format": literal(format_name(channel.format or "standard")),
        "rounds": str(channel.rounds or pgettext("setting", "the format's own")),
        "language": literal(channel.language or pgettext("setting", "the topic's own")),
        "style": literal(pgettext("style", channel.style)) if channel.style else none,
        "names": names or pgettext("setting", "a new cast each time"),
        "starters": _starters(channel.starters),
        "blocked": blocked if channel.blocked else none,
        "pace": _seconds(channel.pace),
        "voting_window": _seconds(channel.voting_window),
        "floor": _seconds(channel.floor),
        "spoilers": yes if channel.spoilers else no,
        "strict_words": yes if channel.strict_words else no,
    }


def _starters(starters: tuple[str, ...]) -> str:
    if starters[0] == EVERYONE:
        return pgettext("setting", "everyone")
    if starters[0] == MANAGERS:
        return pgettext("setting", "managers")
    return pgettext("setting", "managers, and the {count} mentioned", count=len(starters))


def _seconds(seconds: int) -> str:
    if not seconds:
        return pgettext("setting", "off")
    return ngettext("{count} second", "{count} seconds", seconds)
