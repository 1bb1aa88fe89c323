"""Builds Discord's application commands from the command table."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import discord

from hearhear.adapters.discord.rendering import clipped
from hearhear.bot.commands.command import Command
from hearhear.bot.commands.parameters import Parameter, Trait
from hearhear.i18n import ENGLISH, catalogue_for, in_language, pgettext

GROUP = "hearhear"
DEBATE_THIS, DECIDE_THIS = "Debate this", "Decide this"
FILE = "file"

_SLASH, _MESSAGE_MENU = 1, 3
_SUBCOMMAND, _ATTACHMENT = 1, 11
_TYPES: dict[type, int] = {str: 3, int: 4, bool: 5, float: 10}
# Installed in a server; usable there and in a direct message with the bot.
_AVAILABLE_IN = {"integration_types": [0], "contexts": [0, 1]}

Payload = dict[str, Any]


def tree(commands: Mapping[str, Command[Any]]) -> list[Payload]:
    inside = [
        _command(c) | {"type": _SUBCOMMAND}
        for c in commands.values()
        if c.listed and not c.top_level
    ]
    about = _translated("description", lambda: pgettext("description", "Help, settings and more"))
    group = {"name": GROUP, **about, "options": inside}
    slash = [*(_command(each) for each in commands.values() if each.top_level), group]
    entries = (lambda: pgettext("menu", "Debate this"), lambda: pgettext("menu", "Decide this"))
    menu = [_translated("name", entry) | {"type": _MESSAGE_MENU} for entry in entries]
    return [each | _AVAILABLE_IN for each in (*(each | {"type": _SLASH} for each in slash), *menu)]


def _command(command: Command[Any]) -> Payload:
    parameters = sorted(command.parameters, key=lambda parameter: not parameter.required)
    options = [_option(parameter) for parameter in parameters]
    if command.takes_file:
        names = [option["name"] for option in options]
        after = names.index("context") + 1 if "context" in names else 1
        name = _translated("name", lambda: pgettext("option", "file"))
        options.insert(after, name | _described(command.takes_file) | {"type": _ATTACHMENT})
    return {"name": command.name, **_described(command.summary), "options": options}


def _option(parameter: Parameter) -> Payload:
    option: Payload = {
        **_translated("name", partial(pgettext, "option", parameter.name)),
        **_described(parameter.description or parameter.name),
        "type": _TYPES[parameter.type],
        "required": parameter.required,
        "min_value": parameter.minimum,
        "max_value": parameter.maximum,
    }
    # A suggestion's label, which may be sent in place of its value, can be longer than any value.
    if parameter.type is str and parameter.max_length and Trait.SUGGESTED not in parameter.traits:
        option["max_length"] = min(parameter.max_length, 6_000)
    if parameter.choices:
        option["choices"] = [
            _translated("name", partial(pgettext, "choice", choice)) | {"value": choice}
            for choice in parameter.choices
        ]
    elif Trait.SUGGESTED in parameter.traits:
        option["autocomplete"] = True
    return {key: value for key, value in option.items() if value is not None}


def _described(description: str) -> Payload:
    return _translated("description", partial(pgettext, "description", description))


def _translated(key: str, text: Callable[[], str]) -> Payload:
    """Discord shows a member the translation, and sends the bot the English name."""
    texts = {}
    covered = (each.value for each in discord.Locale if catalogue_for(each.value) != ENGLISH)
    for locale in (ENGLISH, *covered):
        with in_language(locale):
            texts[locale] = clipped(text(), 100)
    english = texts[ENGLISH]
    others = {locale: each for locale, each in texts.items() if each != english}
    return {key: english} | ({f"{key}_localizations": others} if others else {})


def name_and_options(data: Mapping[str, Any]) -> tuple[str, list[Payload]]:
    """The name and the options of the command that a member typed."""
    options = data.get("options", [])
    if options and options[0]["type"] == _SUBCOMMAND:
        return name_and_options(options[0])
    return data["name"], options
