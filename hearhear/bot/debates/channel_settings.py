"""The defaults and rules that a channel's managers have set."""

import re
import unicodedata
from typing import Self

from hearhear.bot.platform.scope import Invocation, Member, Scope
from hearhear.bot.store import Store
from hearhear.engine.errors import InputError
from hearhear.engine.values import Frozen
from hearhear.i18n import _

EVERYONE, MANAGERS = "everyone", "managers"


class ChannelSettings(Frozen):
    """Stored. A field may be added, with a default; none may be renamed or removed."""

    format: str | None = None
    rounds: int | None = None
    language: str | None = None
    style: str | None = None
    model: str | None = None
    names: dict[str, str] = {}
    """Personas' names, by seat."""
    starters: tuple[str, ...] = (EVERYONE,)
    """`EVERYONE`, `MANAGERS`, or ids of members and roles. Managers always may."""
    blocked: tuple[str, ...] = ()
    pace: int = 0
    voting_window: int = 0
    floor: int = 0
    spoilers: bool = False
    strict_words: bool = False

    @classmethod
    async def of(cls, store: Store, invocation: Invocation) -> Self:
        for scope in (invocation.scope, invocation.parent):
            if scope and (stored := await store.channels.get(scope.key)):
                return cls.model_validate_json(stored)
        return cls()

    async def save(self, store: Store, scope: Scope) -> None:
        await store.channels.put(scope.key, self.model_dump_json())

    def lets_start(self, member: Member) -> bool:
        return member.manager or not {EVERYONE, member.id, *member.roles}.isdisjoint(self.starters)

    def require_allowed(self, text: str, field: str) -> None:
        if not self.blocks(text):
            return
        # These two come beside what was typed, so "that" would point at the wrong text.
        refusal = {
            "context": _("That context has a word that this channel's managers block."),
            "thread": _("That thread has a word that this channel's managers block."),
        }.get(field, _("That has a word that this channel's managers block."))
        raise InputError(refusal, field)

    def blocks(self, text: str) -> bool:
        """Whole words only, so that blocking "ass" spares "class"."""
        plain = _plain(text) if self.blocked else ""
        return any(
            re.search(_pattern(_plain(word)), plain) for word in self.blocked if _plain(word)
        )


def _plain(text: str) -> str:
    """Without the case, accents, wide forms and invisible characters that disguise a word."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    visible = (letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
    return " ".join("".join(visible).split())


def _pattern(word: str) -> str:
    unspaced = unicodedata.east_asian_width(word[0]) == "W"
    return re.escape(word) if unspaced else rf"(?<![^\W_]){re.escape(word)}(?![^\W_])"
