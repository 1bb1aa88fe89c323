"""Forms that ask for the arguments that a button or a menu entry does not hold."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import discord

from hearhear.adapters.discord.rendering import clipped
from hearhear.bot.commands.command import Command
from hearhear.bot.commands.parameters import Parameter

FIELD_CHARACTERS = 4_000


def missing_parameters(command: Command[Any], arguments: Mapping[str, object]) -> list[Parameter]:
    return [each for each in command.parameters if each.required and each.name not in arguments]


def form(
    title: str, id: str, parameters: Sequence[Parameter], filled: Mapping[str, str]
) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clipped(title, 45), custom_id=id)
    for parameter in parameters:
        longest = min(parameter.max_length or FIELD_CHARACTERS, FIELD_CHARACTERS)
        is_prose = parameter.type is str and not parameter.choices
        field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=parameter.name,
            style=discord.TextStyle.paragraph if is_prose else discord.TextStyle.short,
            required=parameter.required,
            max_length=longest,
            placeholder=clipped(", ".join(parameter.choices), 100) or None,
            default=filled.get(parameter.name, "")[:longest] or None,
        )
        label = parameter.name.replace("_", " ").capitalize()
        description = clipped(parameter.description, 100) or None
        modal.add_item(discord.ui.Label(text=label, description=description, component=field))
    # Its answer is routed by its id alone, and discord.py does not hold on to a stopped form.
    modal.stop()
    return modal


def submitted_values(data: Mapping[str, Any]) -> dict[str, str]:
    return {field["custom_id"]: field["value"] for field in _fields(data) if field["value"].strip()}


def _fields(component: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    if "value" in component:
        yield component
    for inner in filter(None, [component.get("component"), *component.get("components", [])]):
        yield from _fields(inner)
