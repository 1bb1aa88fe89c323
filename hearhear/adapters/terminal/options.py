"""Derives click options from the bot's commands, which check the values as they do in chat."""

import re
import shlex
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from hearhear.adapters.terminal.display.keyboard import typed_path
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Command
from hearhear.bot.commands.parameters import Parameter, Trait
from hearhear.engine.errors import InputError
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
_REWORDED = {
    "this channel's": "the terminal's",
    "this thread's, or the latest": "the latest",
    ", for managers": "",
    ", as a reaction does": "",
    "this server's": "the terminal's",
    "Download a debate": "Print a debate as Markdown, HTML, JSON, a text log or a decision record",
    "10 in chat, else 50": "50",
    "`formats` lists them": "`formats` lists them. Or a TOML file",
}


def reworded(text: str) -> str:
    for in_chat, here in _REWORDED.items():
        text = text.replace(in_chat, here)
    return text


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
            raise InputError(f"The {first} is given twice. Put it in quotes, and give it once.")
        given[first] = " ".join(bare)
    refuse_empty(given.get("id"))
    return given


def refuse_empty(id: str | None) -> None:
    """A script's unset variable must not come to mean the latest debate."""
    if id is not None and not id.strip():
        raise InputError("The id is empty. Give one, or leave it out for the latest debate.")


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
    flag, name, said = _flag(parameter), parameter.name, reworded(parameter.description)
    if parameter.type is bool:
        return click.Option([f"{flag}/--no-{flag[2:]}", name], default=None, help=said)
    if parameter.minimum is not None and parameter.maximum is not None:
        said += f" From {parameter.minimum:g} to {parameter.maximum:g}."
    metavar = "|".join(parameter.choices) or ("N" if parameter.type is not str else name.upper())
    return click.Option(
        [flag, name],
        type=click.Choice(parameter.choices, case_sensitive=False) if parameter.choices else str,
        multiple=name in _REPEATED,
        metavar=_METAVARS.get(name, metavar),
        help=said + " May be repeated." * (name in _REPEATED),
    )


def load_format_file(bot: "Bot", given: dict[str, Any]) -> None:
    """A format may be given as a path, which then becomes that format's name."""
    if re.search(r"[/\\.]", given.get("format", "")):
        given["format"] = bot.add_format(typed_path(given["format"]))
