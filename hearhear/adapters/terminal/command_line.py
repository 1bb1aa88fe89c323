"""Defines the subcommands of `hearhear`. Each imports its implementation only when it runs."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

import click

from hearhear.adapters.terminal import options
from hearhear.adapters.terminal.language import Subcommand
from hearhear.adapters.terminal.platforms import PLATFORMS
from hearhear.adapters.terminal.session import Session, run_to_end
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Command
from hearhear.i18n import N_

FOR_OPERATORS = frozenset({"serve", "worker", "copy-database", "doctor", "setup"})
"""These speak English, whatever the terminal's language."""
_JSON = N_("Print JSON alone on standard output.")


class _CommandGroup(click.Group):
    context_class = Subcommand.context_class
    command_class = Subcommand

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(subcommands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """One from the bot's table is built only when it is asked for."""
        command = COMMANDS.get(cmd_name)
        return (
            _from_table(command) if command and command.in_terminal else self.commands.get(cmd_name)
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Click would cut the summaries short."""
        shown = [command for command in subcommands().values() if not command.hidden]
        with formatter.section(N_("Commands")):
            formatter.write_dl([(command.name or "", command.help or "") for command in shown])


@click.group(
    cls=_CommandGroup,
    help=N_(
        "AI personas debate a topic before a fair judge.\n\n"
        'Start with: hearhear debate "Should cities ban cars downtown?"'
    ),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="hearhear", message="%(prog)s %(version)s")
def hearhear() -> None:
    pass


def subcommands() -> dict[str, click.Command]:
    from_table = {name: _from_table(each) for name, each in COMMANDS.items() if each.in_terminal}
    return from_table | dict(hearhear.commands)


def _run(action: Callable[..., Coroutine[Any, Any, None]], *values: Any, **named: Any) -> None:
    as_json = named.pop("as_json", False)
    session = Session(click.get_current_context().obj, as_json=as_json)
    run_to_end(action(session, *values, **named))


def _from_table(command: Command[Any]) -> click.Command:
    def callback(as_json: bool = False, estimate: bool = False, **parsed: Any) -> None:
        from hearhear.adapters.terminal.bot_commands import run_command

        name = "estimate" if estimate else command.name
        _run(run_command, name, options.arguments(command, parsed), as_json=as_json)

    parameters = options.parameters(command)
    if command.name == "debate":
        said = N_("Print its calls, tokens and cost, and spend nothing.")
        parameters.append(click.Option(["--estimate"], is_flag=True, help=said))
    if command.name != "export":
        parameters.append(click.Option(["--json", "as_json"], is_flag=True, help=_JSON))
    summary = options.reworded(command.summary)
    return Subcommand(command.name, callback=callback, params=parameters, help=summary)


@hearhear.command(help=N_("Finish a debate that was interrupted, in the terminal or in chat."))
@click.argument("id", required=False)
@click.option("--json", "as_json", is_flag=True, help=_JSON)
def resume(**given: Any) -> None:

    from hearhear.adapters.terminal import debating

    options.refuse_empty(given["id"])
    _run(debating.resume, **given)


@hearhear.command(help=N_("Rule on a debate that people held: text, captions or JSON."))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--topic", metavar="TOPIC", help=N_("The topic, where the file does not give it."))
@click.option("--pro", multiple=True, metavar="NAME", help=N_("A speaker for. May be repeated."))
@click.option(
    "--con", multiple=True, metavar="NAME", help=N_("A speaker against. May be repeated.")
)
@click.option(
    "--judge-model",
    "--model",
    "judge_models",
    multiple=True,
    metavar="MODEL",
    help=N_("The judge's model. Repeat it for a panel."),
)
@click.option("--language", metavar="LANGUAGE", help=N_("The language of the ballot."))
@click.option(
    "--format", metavar="NAME", help=N_("The format whose ballot is used. Default: standard.")
)
@click.option("--json", "as_json", is_flag=True, help=N_("Print each debate as one line of JSON."))
def judge(**given: Any) -> None:

    from hearhear.adapters.terminal import judging

    _run(judging.judge, **given)


@hearhear.command()
@click.option(
    "--host", default="127.0.0.1", metavar="HOST", help="Where to listen. Default: 127.0.0.1."
)
@click.option(
    "--port",
    default=8000,
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Default: 8000. With 0, any free port.",
)
def serve(**given: Any) -> None:
    """Run the web page, the API, and each chat platform whose tokens are set."""
    from hearhear.adapters.terminal import serving

    _run(serving.serve, **given)


@hearhear.command()
def worker() -> None:
    """Run and post the debates of a PostgreSQL database."""
    from hearhear.adapters.terminal import serving

    _run(serving.work)


@hearhear.command("copy-database")
@click.argument("source", metavar="SQLITE_FILE", type=click.Path(path_type=Path))
@click.argument("target", metavar="POSTGRES_URL")
def copy_database(**given: Any) -> None:
    """Copy a SQLite database to PostgreSQL, and verify the copy."""
    from hearhear.adapters.terminal import serving

    _run(serving.copy_database, **given)


@hearhear.command()
def doctor() -> None:
    """Test each key, model and token, and the database."""
    from hearhear.adapters.terminal.doctor import run_checks

    _run(run_checks)


@hearhear.command()
@click.argument("platform", type=click.Choice(list(PLATFORMS), case_sensitive=False))
def setup(platform: str) -> None:
    """Print Discord's invite link, or Slack's app manifest."""
    session = Session(click.get_current_context().obj)
    session.screen.line(PLATFORMS[platform].setup_text(session.settings).rstrip("\n"))


@hearhear.command("help", hidden=True)
@click.argument("command", nargs=-1)
@click.pass_context
def show_help(context: click.Context, command: tuple[str, ...]) -> None:
    with hearhear.make_context("hearhear", [*command, "--help"], obj=context.obj) as asked:
        hearhear.invoke(asked)
