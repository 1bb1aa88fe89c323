"""Writes .env.example and the reference pages, from the settings and the command table."""

from collections.abc import Iterator
from pathlib import Path

import click

from hearhear.adapters.terminal.command_line import subcommands
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Command
from hearhear.bot.commands.parameters import Parameter
from hearhear.settings import Settings

ROOT = Path(__file__).resolve().parent.parent

# Each section runs from this setting to the next section's.
_SECTIONS = {
    "hearhear_model": "Models",
    "openai_api_key": "Providers",
    "discord_token": "Discord",
    "slack_bot_token": "Slack",
    "hearhear_database": "Files and search",
    "hearhear_debates_per_channel": "Limits",
    "hearhear_api_token": "Serving",
}
_BY_MACHINE = {
    "hearhear_database": "`hearhear/hearhear.db` in the user's data folder",
    "hearhear_cache": "`hearhear` in the user's cache folder",
}
_TYPES = {str: "text", int: "whole number", float: "number", bool: "yes or no"}

_SETTINGS = """\
<!-- Written by `./run docs` from hearhear/settings.py. -->
# Settings

hearhear reads each setting from the environment, or else from `.env` in the current folder.
None is required. Start from a copy of [.env.example](../.env.example), and test the result with
`hearhear doctor`.

A line of `.env` is `NAME=value`. Quotes and spaces around the value are dropped, and a blank value
leaves the default. A backslash or a `$` stands for itself. A wrong value
stops the command with a sentence that names the setting.
"""
_COMMANDS = """\
<!-- Written by `./run docs` from hearhear/bot/commands/ and the terminal's command line. -->
# Commands

For a walk through them, see [chat](chat.md) and [the terminal](terminal.md).

In Discord, options are the fields of a slash command. In Slack, type the first one bare and the
others by name: `/debate Cats beat dogs rounds:3`. In a terminal, the first needs no flag and no
quotes. Put `--` before it if it begins with a dash.
"""


def pages() -> dict[str, str]:
    return {
        ".env.example": "\n".join(_example()) + "\n",
        "docs/settings.md": "\n".join([_SETTINGS.rstrip(), *_settings()]) + "\n",
        "docs/commands.md": "\n".join([_COMMANDS, *_in_chat(), *_in_terminal()]).rstrip() + "\n",
    }


def _default(name: str) -> str:
    value = Settings.model_fields[name].default
    if value is None or name in _BY_MACHINE:
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _example() -> Iterator[str]:
    yield "# Copy this to .env, and take the # from the lines that you set. None is required."
    yield "# Written by `./run docs` from hearhear/settings.py."
    for name, field in Settings.model_fields.items():
        if name in _SECTIONS:
            yield f"\n\n# ---- {_SECTIONS[name]} ----"
        yield f"\n# {field.description}\n#{name.upper()}={_default(name)}"


def _settings() -> Iterator[str]:
    for name, field in Settings.model_fields.items():
        if name in _SECTIONS:
            yield f"\n## {_SECTIONS[name]}\n\n| Name | Default | Meaning |\n|---|---|---|"
        default = f"`{_default(name)}`" if _default(name) else _BY_MACHINE.get(name, "")
        yield _row(f"`{name.upper()}`", default, field.description or "")


def _in_chat() -> Iterator[str]:
    yield "## In Discord and Slack\n"
    for command in (each for each in COMMANDS.values() if each.listed):
        yield f"### `{_slash(command)}`\n"
        yield f"{command.summary}{' Everyone sees the answer.' * command.public}\n"
        if command.parameters:
            yield "| Option | Takes | Meaning |\n|---|---|---|"
            for each in command.parameters:
                yield _row(f"`{each.name}`", _takes(each), each.description)
            yield ""


def _slash(command: Command) -> str:
    return f"/{command.name}" if command.top_level else f"/hearhear {command.name}"


def _takes(parameter: Parameter) -> str:
    takes = ", ".join(f"`{choice}`" for choice in parameter.choices) or _TYPES[parameter.type]
    if parameter.minimum is not None and parameter.maximum is not None:
        takes += f", {parameter.minimum:,} to {parameter.maximum:,}"
    if parameter.max_length:
        takes += f", up to {parameter.max_length:,} characters"
    return takes + "; required" * parameter.required


def _in_terminal() -> Iterator[str]:
    yield "## In a terminal\n"
    yield "Options mean what they do in chat. `hearhear COMMAND --help` describes each one.\n"
    yield "| Command | Does | Options |\n|---|---|---|"
    for name, command in subcommands().items():
        if command.hidden:
            continue
        context = click.Context(command)
        usage = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
        flags = (f"`{each.opts[0]}`" for each in command.params if isinstance(each, click.Option))
        summary = " ".join(command.help.split())
        yield _row(f"`{' '.join([name, *usage])}`", summary, ", ".join(flags))


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    for path, text in pages().items():
        (ROOT / path).write_text(text, encoding="utf-8", newline="\n")
