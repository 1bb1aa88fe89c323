"""Every command, in the order in which help lists them. Each is one file."""

from importlib import import_module
from typing import Any

from hearhear.bot.command import Command
from hearhear.bot.commands.suggestions import SUGGESTED

_NAMES = (
    "debate", "verdict", "history", "ask", "chat", "help", "formats", "ballot", "checks", "vote",
    "note", "speak", "rematch", "export", "stop", "retry", "delete", "leaderboard", "usage",
    "model", "settings", "forget",
)  # fmt: skip

COMMANDS: dict[str, Command[Any]] = {
    name: import_module(f"{__name__}.{name}").COMMAND for name in _NAMES
}

POSTS_A_DEBATE = frozenset({"debate", "rematch", "retry"})
"""An adapter makes sure that it can post in the channel before these pay for a model."""

__all__ = ["COMMANDS", "POSTS_A_DEBATE", "SUGGESTED"]
