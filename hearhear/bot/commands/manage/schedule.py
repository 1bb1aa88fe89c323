"""Set, show, pause or clear a channel's schedule of debates."""

import re
import time
from typing import Annotated, Any, Literal

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Short, Suggested
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.errors import NotAllowed, NotFound
from hearhear.bot.platform.scope import Invocation, Scope
from hearhear.bot.scheduling import cards
from hearhear.bot.scheduling.schedules import Group, Schedules, ScheduleSettings
from hearhear.bot.scheduling.suggestions import Suggestions
from hearhear.bot.scheduling.when import read_timetable
from hearhear.bot.scheduling.zones import require_zone
from hearhear.engine.errors import InputError
from hearhear.engine.formats.schema import Format
from hearhear.i18n import N_, _, pgettext
from hearhear.render.markdown import one_line

NO_SCHEDULE = N_(
    "This channel has no schedule. A manager can set one: "
    '`/hearhear schedule when:"weekdays 18:00" zone:Europe/Paris`'
)
_CLEARED = ("", "default", "none", "off")
_GROUPS = {
    "discord": r"<@&(?P<id>[0-9]{1,20})\|(?P<name>[^<>]*)>",
    "slack": r"<!subteam\^(?P<id>[A-Z0-9]+)\|@?(?P<name>[^<>]*)>",
}


class ScheduleArguments(Arguments):
    when: Short | None = Field(
        None, description="Days and a time, such as weekdays 18:00, or a cron line."
    )
    zone: Suggested | None = Field(
        None, description="The time zone, such as Europe/Paris. Default: UTC."
    )
    format: Suggested | None = Field(
        None, description="The kind of debate. Default: the channel's."
    )
    theme: Short | None = Field(
        None, description="What the model's topics are about when no member suggests one, or none."
    )
    notify: Annotated[Short | None, Trait.MENTIONS] = Field(
        None, description="One @role or @group to ping when a debate starts, or none."
    )
    action: Literal["pause", "resume", "clear"] | None = Field(
        None, description="Pause, resume or clear the schedule."
    )


@command("Hold a debate here at set times, or show when.", in_terminal=False, posts_debate=True)
async def schedule(context: CommandContext, arguments: ScheduleArguments) -> Reply:
    invocation, scope = context.invocation, context.invocation.scope
    schedules = Schedules(context.services.store.database)
    if arguments.model_fields_set:
        require_manager(invocation.member)
    before = await schedules.get(scope)
    if before is None and arguments.when is None:
        raise NotFound(_(NO_SCHEDULE))
    if not arguments.model_fields_set:
        return await _shown(context, _("**Scheduled debates**"))
    if arguments.action == "clear":
        await schedules.delete(scope)
        return Reply(_("The schedule is cleared. Members' suggestions are kept for a new one."))
    if before is None:
        _require_channel(invocation)
    settings = await _changed(context, before.settings if before else None, arguments)
    await schedules.save(scope, settings)
    running = before is not None and before.due_at is not None
    retimed = before is None or before.settings.timetable != settings.timetable
    if arguments.action == "pause":
        await schedules.restart(scope, None)
    elif retimed if running else (arguments.when or arguments.action == "resume"):
        await schedules.restart(scope, settings.timetable.next_after(time.time()))
    return await _shown(context, _("**Schedule saved**"))


async def _shown(context: CommandContext, title: str) -> Reply:
    database, scope = context.services.store.database, context.invocation.scope
    current = await Schedules(database).get(scope)
    ranked = await Suggestions(database).ranked(scope, await context.channel())
    if current is None:
        raise NotFound(_(NO_SCHEDULE))
    paused = current.due_at is None
    buttons = [cards.suggest_button(), *([cards.topics_button()] if ranked else [])]
    if context.invocation.member.manager:
        buttons += [
            cards.action_button("resume" if paused else "pause"),
            cards.action_button("clear"),
        ]
    card = cards.schedule_card(
        _("⏸️ **The schedule is paused**") if paused else title, current, ranked
    )
    return Reply(card=card, buttons=tuple(buttons))


def _require_channel(invocation: Invocation) -> None:
    """In a DM everyone is a manager, and could spend the server's budget outside their share."""
    if invocation.direct or not invocation.scope.is_chat:
        raise NotAllowed(_("Debates can be scheduled only in a server's channel."))
    if invocation.place.thread or invocation.parent:
        raise NotAllowed(_("Set the schedule in the channel itself, and not in a thread."))


async def _changed(
    context: CommandContext, before: ScheduleSettings | None, arguments: ScheduleArguments
) -> ScheduleSettings:
    """What is not given stays as it was."""
    values: dict[str, Any] = dict(before) if before else {}
    if language := context.invocation.server_language:
        values["server_language"] = language
    zone = before.timetable.zone if before else "UTC"
    if arguments.when is not None:
        values["timetable"], named = read_timetable(arguments.when)
        zone = named or zone
    zone = require_zone(arguments.zone) if arguments.zone else zone
    values["timetable"] = values["timetable"].model_copy(update={"zone": zone})
    for name in ("format", "theme", "notify"):
        if (typed := getattr(arguments, name)) is not None:
            values[name] = None if typed.lower() in _CLEARED else await _read(context, name, typed)
    if before is None or arguments.format is not None:
        name = values.get("format") or (await context.channel()).format or "standard"
        _require_sides(context.services.catalog.format(name))
    return ScheduleSettings(**values)


async def _read(context: CommandContext, name: str, typed: str) -> str | Group:
    if name == "format":
        return context.services.catalog.format(typed).name
    if name == "notify":
        return _group(context.invocation.scope, typed)
    (await context.channel()).require_allowed(typed, "theme")
    return one_line(typed)


def _require_sides(format: Format) -> None:
    """Checked now, so that it is not found out when the first debate is due."""
    if format.sides_from or not format.fixed_sides:
        raise InputError(
            _(
                "The format `{format}` cannot be scheduled, as it has no sides of its own to "
                "vote for. Name another, as in `format:standard`.",
                format=pgettext("format", format.name),
            ),
            "format",
        )


def _group(scope: Scope, typed: str) -> Group:
    found = re.fullmatch(_GROUPS[scope.platform], typed)
    # Discord's @everyone is a role, with the server's own id.
    if found and found["id"] != scope.workspace:
        return Group(id=found["id"], name=f"@{found['name']}")
    raise InputError(
        _(
            "As `notify`, type @ and pick one role or user group from the list. I never ping a "
            "whole channel or a single member for a scheduled debate."
        ),
        "notify",
    )
