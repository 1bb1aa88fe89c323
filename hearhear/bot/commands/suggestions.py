"""What to offer while a member types an argument."""

import re
from contextlib import suppress

from hearhear.bot.commands.command import Choice, CommandContext
from hearhear.bot.debates.lookup import seated_personas
from hearhear.bot.errors import NotFound
from hearhear.bot.scheduling.zones import zones_matching
from hearhear.bot.starting.rules import allowed_models
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.values import Persona
from hearhear.i18n import _, pgettext
from hearhear.render.markdown import one_line

_MOST = 25
_LABELS = {"format": r"([\w-]+): .*", "style": r"([\w-]+): .*", "id": r".* \((\w{8})\)"}


async def suggest(context: CommandContext, parameter: str, typed: str) -> list[Choice]:
    services = context.services
    typed = typed.strip().casefold()
    labels: dict[str, str] = {}
    match parameter:
        case "format":
            labels = {
                each.name: _label(each.name, _(each.summary)) for each in services.catalog.formats()
            }
        case "style":
            labels = {
                name: _label(name, pgettext("style", name)) for name in services.catalog.styles()
            }
        case "model":
            labels = {spec: spec for spec in allowed_models(services) if "*" not in spec}
        case "zone":
            labels, typed = {zone: zone for zone in zones_matching(typed)}, ""
        case "persona":
            labels = {each.name: each.name for each in await _personas(context)}
        case "id":
            archive = services.store.archive
            found = await archive.page(context.invocation.scope, typed, _MOST)
            latest = await archive.page(context.invocation.scope, "", _MOST)
            labels = {
                record.id: f"{one_line(record.plan.topic, 85)} ({record.id})"
                for record in await archive.load(list(dict.fromkeys([*found, *latest])))
                if record.id in found or typed in f"{record.id} {record.plan.topic}".casefold()
            }
            typed = ""
    fitting = (item for item in labels.items() if typed in item[1].casefold())
    best_first = sorted(fitting, key=lambda item: not item[0].casefold().startswith(typed))
    return [Choice(one_line(label, 100), value) for value, label in best_first[:_MOST]]


def _label(value: str, meaning: str) -> str:
    """The value leads, so that `value_of` finds it in any language."""
    return value if meaning == value else f"{value}: {meaning}"


def form_choices(catalog: Catalog) -> dict[str, list[str]]:
    """By argument, what a form offers in a menu."""
    return {"format": [each.name for each in catalog.formats()], "style": catalog.styles()}


def value_of(parameter: str, typed: str) -> str:
    """A suggestion's value, where its label was sent instead, as Discord does after an edit."""
    found = re.fullmatch(_LABELS[parameter], typed) if parameter in _LABELS else None
    return found[1] if found else typed


async def _personas(context: CommandContext) -> list[Persona]:
    """Those of this place's debate, then all in the catalog."""
    seated: list[Persona] = []
    with suppress(NotFound):
        seated = list(seated_personas(await context.locate(None)).values())
    return [*seated, *context.services.catalog.personas().values()]
