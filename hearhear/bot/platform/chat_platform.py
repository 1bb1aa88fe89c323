"""The interface that each chat adapter implements, and the errors that it raises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from hearhear.bot.platform.scope import Place
from hearhear.engine.errors import HearhearError
from hearhear.render.messages import OutgoingMessage


@dataclass(frozen=True)
class Reaction:
    member: str
    emoji: str
    """In Unicode, without skin tone or variation selector."""
    variant: str = ""
    """What tells one member's reactions with that emoji apart: a skin tone, or a super reaction."""


@dataclass(frozen=True)
class Limits:
    characters: int
    """The longest text of one message, as `ChatPlatform.measure` counts it."""
    edit_seconds: float | None
    """The pause between edits of a streamed speech; None where an edit would lose the persona."""


class PlatformError(HearhearError):
    """The platform did not do as asked."""


class TryAgain(PlatformError):
    """A temporary failure. A message that was being sent may have arrived all the same."""

    may_have_arrived = True

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


class Rejected(PlatformError):
    """This call can never succeed, though others in the same place may."""


class MessageGone(Rejected):
    """The message to edit, read or start a thread from was deleted."""


class PlaceGone(PlatformError):
    """The thread or channel is deleted, locked, or closed to the bot."""


class PlaceDeleted(PlaceGone):
    """The thread or channel no longer exists, and nor do its messages."""


class ChatPlatform(Protocol):
    """Methods raise only `PlatformError`s. Message ids are strings."""

    limits: Limits

    def measure(self, text: str) -> int:
        """The length that the platform will count, after escaping."""

    def link(self, place: Place, message: str | None = None) -> str:
        """The address of a message, or of the place itself."""

    async def open_thread(self, place: Place, message: str, title: str) -> Place:
        """The thread under a message, made if need be; `place` itself if it can have none."""

    async def rename_thread(self, place: Place, title: str) -> None:
        """For a thread that `open_thread` made. It does nothing where threads have no title."""

    async def post(self, place: Place, message: OutgoingMessage) -> str:
        """If this returns, the message is posted exactly once."""

    async def edit(self, place: Place, id: str, message: OutgoingMessage) -> None: ...

    async def delete(self, place: Place, id: str) -> None:
        """A message that is already gone is no error."""

    async def find(
        self, place: Place, message: OutgoingMessage, after: str | None
    ) -> Sequence[str]:
        """Our messages later than `after` that are, or may be, `message`; oldest first."""

    async def show_working(self, place: Place) -> float:
        """Show that the bot is at work. Returns the seconds for which that will show."""

    async def react(self, place: Place, id: str, emoji: str) -> None: ...

    async def reactions(self, place: Place, id: str) -> Sequence[Reaction]:
        """Every member's reactions to a message, leaving out bots. Never a part of them."""
