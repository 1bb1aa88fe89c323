"""Every command, in the order in which help lists them. Each is one file."""

from importlib import import_module
from typing import Any

from hearhear.bot.commands.command import Command

_NAMES = (
    "play.debate", "read.verdict", "read.history", "read.ask", "play.chat", "read.help",
    "read.formats", "read.ballot", "read.checks", "play.vote", "play.note", "play.speak",
    "play.rematch", "decisions.choose", "practice.coach", "practice.record",
    "practice.judge", "practice.sit", "practice.begin",
    "read.export", "play.stop", "play.retry", "manage.delete", "read.leaderboard",
    "manage.usage", "manage.model", "manage.settings", "manage.forget",
    "manage.schedule", "play.suggest", "play.topics",
    "play.accept", "play.question", "play.back", "read.result", "read.estimate", "decisions.decide",
    "decisions.confirm", "decisions.revise", "decisions.disagree",
    "tournaments.tournament", "tournaments.join", "tournaments.leave", "tournaments.standings",
    "tournaments.manage_tournament", "tournaments.draw", "tournaments.swap",
    "tournaments.start_round", "tournaments.extend", "tournaments.admit", "tournaments.withdraw",
    "tournaments.overrule", "tournaments.end_tournament",
)  # fmt: skip

COMMANDS: dict[str, Command[Any]] = {
    name: getattr(import_module(f"{__name__}.{folder}.{name}"), name)
    for folder, name in (path.split(".") for path in _NAMES)
}
