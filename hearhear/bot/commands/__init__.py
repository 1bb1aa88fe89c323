"""Every command, in the order in which help lists them. Each is one file."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, cast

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


class _Commands(Mapping[str, Command[Any]]):
    """Imports a command when it is first used, since a terminal runs only one."""

    _FOLDERS = {name: folder for folder, name in (path.split(".") for path in _NAMES)}

    def __getitem__(self, name: str) -> Command[Any]:
        module = import_module(f"{__name__}.{self._FOLDERS[name]}.{name}")
        return cast(Command[Any], getattr(module, name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._FOLDERS)

    def __len__(self) -> int:
        return len(self._FOLDERS)


COMMANDS = _Commands()
