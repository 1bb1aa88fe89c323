"""Derives click options from the bot's commands, which check the values as they do in chat."""

import re
import shlex
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from hearhear.adapters.terminal.display.keyboard import typed_path
from hearhear.adapters.terminal.language import Choice, Option, translated
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Command
from hearhear.bot.commands.parameters import Parameter, Trait
from hearhear.engine.errors import InputError
from hearhear.i18n import N_, _
from hearhear.render.messages import Button

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

TAKES_A_FILE = ("context", "text")

_REPEATED = {"judge_models": "--judge-model", "seat_models": "--seat-model", "names": "--name"}
_FLAGS = {"kind": "--as", **_REPEATED}
_METAVARS = {
    "context": "TEXT|@FILE",
    "text": "TEXT|@FILE",
    "judge_models": "MODEL",
    "seat_models": "SEAT=MODEL",
    "names": "SEAT=NAME",
    "seats": '"A,B,C"',
    "play": "SIDE",
}
REWORDED = {
    "Its id. Default: this channel's latest.": N_("Its id. Default: the terminal's latest."),
    "Show or switch this channel's model.": N_("Show or switch the terminal's model."),
    "Show or change this channel's defaults and rules.": N_(
        "Show or change the terminal's defaults and rules."
    ),
    "List or search this channel's debates.": N_("List or search the terminal's debates."),
    "Rate this server's models and members.": N_("Rate the terminal's models and members."),
    "The debate's id. Default: this thread's, or the latest.": N_(
        "The debate's id. Default: the latest."
    ),
    "Personas' names, for managers: pro=Ada, con=Bob.": N_("Personas' names: pro=Ada, con=Bob."),
    "Make up personas' names to suit the topic, for managers.": N_(
        "Make up personas' names to suit the topic."
    ),
    "Vote for a side, as a reaction does.": N_("Vote for a side."),
    "Download a debate.": N_(
        "Print a debate as Markdown, HTML, JSON, a text log or a decision record."
    ),
    "Debates on a page. Default: 10 in chat, else 50.": N_("Debates on a page. Default: 50."),
    "The kind of debate; `formats` lists them.": N_(
        "The kind of debate; `formats` lists them. Or a TOML file."
    ),
}
"""Descriptions that suit only chat, each with the terminal's own."""


def reworded(text: str) -> str:
    return REWORDED.get(text, text)


def parameters(command: Command[Any]) -> list[click.Parameter]:
    """The first argument needs neither its name nor quotes."""
    taken = [each for each in command.parameters if Trait.CHAT_ONLY not in each.traits]
    options: list[click.Parameter] = [_option(each) for each in taken]
    if not taken or command.all_named:
        return options
    first = taken[0]
    name = first.name.upper()
    asked_for = command.name in ("debate", "chat")
    metavar = name if first.required and not asked_for else f"[{name}]"
    return [click.Argument(["bare"], nargs=-1, metavar=metavar), *options]


def arguments(command: Command[Any], parsed: Mapping[str, Any]) -> dict[str, Any]:
    given = {
        name: ",".join(value) if name in _REPEATED else value
        for name, value in parsed.items()
        if name != "bare" and value not in (None, ())
    }
    if bare := parsed.get("bare"):
        first = command.parameters[0].name
        if first in given:
            raise InputError(
                _(
                    "`{argument}` is given twice. Put it in quotes, and give it once.",
                    argument=first,
                )
            )
        given[first] = " ".join(bare)
    refuse_empty(given.get("id"))
    return given


def refuse_empty(id: str | None) -> None:
    """A script's unset variable must not come to mean the latest debate."""
    if id is not None and not id.strip():
        raise InputError(_("The id is empty. Give one, or leave it out for the latest debate."))


def command_line(button: Button) -> str:
    """What to type in place of pressing `button`."""
    words = ["hearhear", button.command]
    for each in COMMANDS[button.command].parameters:
        value = button.arguments.get(each.name)
        if value is None:
            words += [each.name.upper()] if each.required else []
        else:
            words += [_flag(each)] if each.type is bool else [_flag(each), value]
    return shlex.join(words)


def _flag(parameter: Parameter) -> str:
    return _FLAGS.get(parameter.name, "--" + parameter.name.replace("_", "-"))


def _option(parameter: Parameter) -> click.Option:
    flag, name, said = _flag(parameter), parameter.name, partial(_help, parameter)
    if parameter.type is bool:
        return Option([f"{flag}/--no-{flag[2:]}", name], said, default=None)
    metavar = "|".join(parameter.choices) or ("N" if parameter.type is not str else name.upper())
    return Option(
        [flag, name],
        said,
        type=Choice(parameter.choices, case_sensitive=False) if parameter.choices else str,
        multiple=name in _REPEATED,
        metavar=_METAVARS.get(name, metavar),
    )


def _help(parameter: Parameter) -> str:
    said = [translated(reworded(parameter.description))]
    if parameter.minimum is not None and parameter.maximum is not None:
        least, most = f"{parameter.minimum:g}", f"{parameter.maximum:g}"
        said.append(_("From {least} to {most}.", least=least, most=most))
    if parameter.name in _REPEATED:
        said.append(_("May be repeated."))
    return " ".join(said)


def load_format_file(bot: "Bot", given: dict[str, Any]) -> None:
    """A format may be given as a path, which then becomes that format's name."""
    if re.search(r"[/\\.]", given.get("format", "")):
        given["format"] = bot.add_format(typed_path(given["format"]))
