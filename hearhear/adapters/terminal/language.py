"""The terminal's language, and click's help and errors in it."""

import os
from collections.abc import Callable, Iterable
from typing import Any

import click

from hearhear.i18n import ENGLISH, N_, _, catalogue_for, listed, pgettext, sentences

# Click's own words. Its formatter is handed them in English.
N_("Options")
N_("Show this message and exit.")
N_("Show the version and exit.")


def terminal_language() -> str:
    """As gettext reads it: the first variable that is set, and its first language that we have."""
    given = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    wanted = next(filter(None, given), ENGLISH).split(":")
    known = (each for each in wanted if each.startswith(ENGLISH) or catalogue_for(each) != ENGLISH)
    return next(known, ENGLISH)


class Option(click.Option):
    """One whose help is several sentences, which are translated one by one."""

    def __init__(self, names: list[str], said: Callable[[], str], **settings: Any) -> None:
        super().__init__(names, help=said(), **settings)
        self._said = said

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        return record and (record[0], self._said())


class Choice(click.Choice[str]):
    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        choices = ", ".join(self.choices)
        return _('"{value}" is not one of: {choices}.', value=value, choices=choices)


class _Formatter(click.HelpFormatter):
    """Commands are defined in English, and translated as their help is printed."""

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, _("Usage:") + " ")

    def write_heading(self, heading: str) -> None:
        super().write_heading(_(heading))

    def write_text(self, text: str) -> None:
        super().write_text(translated(text))

    def write_dl(self, rows: Iterable[tuple[str, str]], *layout: int, **named: int) -> None:
        super().write_dl([(name, translated(text)) for name, text in rows], *layout, **named)


class _Context(click.Context):
    formatter_class = _Formatter


class Subcommand(click.Command):
    context_class = _Context


def translated(help: str) -> str:
    """It is a description from the table of commands, or one of the terminal's own."""
    return _(pgettext("description", help))


def explain(error: click.UsageError) -> str:
    """The mistakes that a member can make. Any other is left in click's words."""
    if isinstance(error, click.NoSuchOption):
        name = error.option_name
        return sentences(_("No such option '{name}'.", name=name), _meant(error.possibilities))
    if isinstance(error, click.exceptions.NoSuchCommand):
        name = error.command_name
        return sentences(_("No such command '{name}'.", name=name), _meant(error.possibilities))
    if isinstance(error, click.BadOptionUsage):
        if "requires" in error.message:
            return _("{option} needs a value.", option=error.option_name)
        return _("{option} takes no value.", option=error.option_name)
    if isinstance(error, click.BadParameter) and (parameter := error.param):
        if isinstance(parameter.type, Choice):
            return f"{parameter.opts[0]}: {error.message}"
        if isinstance(error, click.MissingParameter) and isinstance(parameter.type, click.Path):
            return _("Missing argument '{name}'.", name=parameter.human_readable_name)
    return " ".join(error.format_message().split())


def _meant(names: list[str] | None) -> str:
    quoted = (f"'{name}'" for name in names or ())
    return _("Did you mean {names}?", names=listed(quoted, "or")) if names else ""
