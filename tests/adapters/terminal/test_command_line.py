import shlex

import pytest

from hearhear.adapters.terminal import options
from hearhear.adapters.terminal.command_line import subcommands
from hearhear.bot.commands import COMMANDS
from hearhear.render.messages import Button

PROMISED = {
    "debate": "--topic --rounds --format --context --language --words --model --judge-model"
    " --temperature --no-judge --fact-check --fact-check-retries --seats --play --json",
    "verdict": "--json",
    "history": "--json",
    "resume": "--json",
    "ask": "--id",
    "chat": "--persona",
    "formats": "--json",
    "export": "--as",
    "judge": "--json",
    "serve": "--host --port",
}


def test_every_command_of_the_table_is_offered():
    wanted = {name for name, command in COMMANDS.items() if command.in_terminal}
    assert wanted | {"worker", "doctor", "setup", "copy-database"} <= set(subcommands())


@pytest.mark.parametrize(("name", "flags"), PROMISED.items())
def test_the_flags_that_scripts_rely_on_stay(name, flags):
    parameters = subcommands()[name].params
    assert set(flags.split()) <= {f for each in parameters for f in each.opts + each.secondary_opts}


@pytest.mark.parametrize(
    ("button", "meant"),
    [
        (Button("", "export", {"id": "x", "kind": "html"}), {"id": "x", "kind": "html"}),
        (Button("", "history", {"search": "it's", "page": "2"}), {"search": "it's", "page": "2"}),
        (Button("", "forget", {"member": "7", "confirm": "yes"}), {"member": "7", "confirm": True}),
        (Button("", "ask", {"id": "x"}), {"id": "x", "question": "QUESTION"}),
    ],
)
def test_a_button_becomes_a_command_line_that_does_the_same(button, meant):
    _, name, *words = shlex.split(options.command_line(button))
    parsed = subcommands()[name].make_context(name, words).params
    parsed.pop("as_json", None)
    assert options.arguments(COMMANDS[name], parsed) == meant
