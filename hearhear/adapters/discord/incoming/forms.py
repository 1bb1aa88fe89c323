"""Forms that ask for the arguments that a button or a menu entry does not hold."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import discord

from hearhear.adapters.discord.incoming.attachments import Attachment
from hearhear.adapters.discord.incoming.tree import FILE
from hearhear.adapters.discord.rendering import clipped
from hearhear.bot.commands.command import Command
from hearhear.bot.commands.fields import mentions
from hearhear.bot.commands.labels import choice_label, field_labels
from hearhear.bot.commands.parameters import Parameter, Trait
from hearhear.i18n import pgettext

FIELD_CHARACTERS = 4_000
_MOST_FIELDS, _MOST_CHOICES = 5, 25


def fields_wanted(command: Command[Any], given: Mapping[str, object]) -> list[str]:
    """Empty if the command has all that it needs."""
    missing = [each.name for each in command.parameters if each.required and each.name not in given]
    return [name for name in command.form or missing if missing and name not in given]


def form(
    title: str,
    id: str,
    command: Command[Any],
    names: Sequence[str],
    filled: Mapping[str, str],
    choices: Mapping[str, Sequence[str]],
) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clipped(title, 45), custom_id=id)
    parameters = {each.name: each for each in command.parameters}
    for parameter in map(parameters.__getitem__, names):
        for field, value in parameter.fields(FIELD_CHARACTERS, filled).items():
            offered = choices.get(field, parameter.choices)
            component = _input(parameter, field, value, offered)
            label, hint = field_labels(parameter, field)
            modal.add_item(
                discord.ui.Label(
                    text=clipped(label, 45),
                    description=clipped(hint, 100) or None,
                    component=component,
                )
            )
    if command.takes_file and len(modal.children) < _MOST_FIELDS:
        upload: Any = discord.ui.FileUpload(
            custom_id=FILE, required=False, min_values=0, max_values=5
        )
        hint = clipped(pgettext("description", command.takes_file), 100)
        modal.add_item(
            discord.ui.Label(text=pgettext("field", "Files"), description=hint, component=upload)
        )
    # Its answer is routed by its id alone, and discord.py does not hold on to a stopped form.
    modal.stop()
    return modal


def _input(
    parameter: Parameter, field: str, value: str, choices: Sequence[str]
) -> discord.ui.Item[Any]:
    required = parameter.required and field == parameter.name
    if 0 < len(choices) <= _MOST_CHOICES:
        options = [
            discord.SelectOption(
                label=choice_label(parameter, each), value=each, default=each == value
            )
            for each in choices
        ]
        return discord.ui.Select(
            custom_id=field, options=options, required=required, min_values=int(required)
        )
    if Trait.MENTIONS in parameter.traits:
        chosen = [discord.Object(id) for id in mentions(value)]
        return discord.ui.UserSelect(
            custom_id=field, required=False, min_values=0, default_values=chosen
        )
    longest = min(parameter.max_length or FIELD_CHARACTERS, FIELD_CHARACTERS)
    is_prose = parameter.type is str and (parameter.required or longest > 2_000)
    return discord.ui.TextInput(
        custom_id=field,
        style=discord.TextStyle.paragraph if is_prose else discord.TextStyle.short,
        required=required,
        max_length=longest,
        default=value[:longest] or None,
    )


def submitted(data: Mapping[str, Any]) -> tuple[dict[str, str], list[Attachment]]:
    """What was typed or chosen, by field, and the files."""
    values = {field["custom_id"]: _value(field) for field in _fields(data)}
    files = data.get("resolved", {}).get("attachments", {}).values()
    typed = {field: value for field, value in values.items() if value.strip() and field != FILE}
    return typed, [Attachment.from_payload(each) for each in files]


def _value(field: Mapping[str, Any]) -> str:
    is_member = field["type"] == discord.ComponentType.user_select.value
    chosen = (f"<@{each}>" if is_member else each for each in field.get("values", ()))
    return field.get("value") or "".join(chosen)


def _fields(component: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    if "value" in component or "values" in component:
        yield component
    for inner in filter(None, [component.get("component"), *component.get("components", [])]):
        yield from _fields(inner)
