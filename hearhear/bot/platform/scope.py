"""Who is asking, and where."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Self

from hearhear.engine.state.options import Excerpt
from hearhear.i18n import N_
from hearhear.render.messages import HeadlineExtras


@dataclass(frozen=True)
class Scope:
    """A channel, which sees only its own debates. A private thread or a DM counts as one."""

    platform: str
    workspace: str
    channel: str

    @property
    def key(self) -> str:
        """The form in which the scope is stored."""
        return f"{self.platform}:{self.workspace}:{self.channel}"

    @classmethod
    def from_key(cls, key: str) -> Self:
        return cls(*key.split(":", 2))

    @property
    def server(self) -> str:
        """What ratings and members' limits belong to."""
        return f"{self.platform}:{self.workspace or self.channel}"

    @property
    def payer(self) -> str:
        """What budgets and fair shares belong to. Discord's DMs share one, as anyone can DM."""
        return f"{self.platform}:{self.workspace}"

    @property
    def is_chat(self) -> bool:
        return self not in (TERMINAL, WEB)


TERMINAL = Scope("terminal", "", "")
WEB = Scope("web", "", "")


@dataclass(frozen=True)
class Place:
    """Where messages go: a channel, or a thread in it."""

    scope: Scope
    thread: str | None = None


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    manager: bool = False
    """May manage this channel. Whoever is at the terminal or the web page does."""
    roles: frozenset[str] = frozenset()
    """Ids of their Discord roles."""

    @classmethod
    def bot(cls, name: str) -> Self:
        """The bot itself, which has no share of the budget and no hourly limit."""
        return cls("", name, manager=True)


NO_MEDIA = N_("I can't read pictures, video or sound, so I left those out.")


@dataclass(frozen=True)
class Material:
    """The text that came with a request, beside what was typed."""

    files: Sequence[str] = ()
    messages: Sequence[Excerpt] = ()
    """The thread so far, or the message replied to."""
    subject: str = ""
    """The words that "debate this" means."""
    caveat: str = ""
    """What could not be read, for the member."""
    thread: str | None = None
    """The thread that the messages are from."""

    @property
    def text(self) -> str:
        return "\n\n".join([*self.files, *(each.passage for each in self.messages)])


@dataclass(frozen=True)
class Invocation:
    """Who ran a command, and where."""

    place: Place
    member: Member
    key: str | None = None
    """An idempotency key: a second `debate` with the same key returns the same debate."""
    parent: Scope | None = None
    """The channel that a private thread is in, whose settings hold until it has its own."""
    direct: bool = False
    """The place is the member's DM with the bot."""
    material: Callable[[], Awaitable[Material]] | None = None
    """Reads attached files and the like. A command calls it once the member's rights are known."""
    language: str | None = None
    """Of the member's own client, where only they will see a private answer."""
    server_language: str | None = None
    thread_only: bool = False
    """The member or the bot may post in this thread, but not in its channel."""
    ignores_channel_limit: bool = False
    """Its debate starts however many are running in the channel."""
    headline: HeadlineExtras | None = None
    """For the card of the debate that it starts."""

    @property
    def scope(self) -> Scope:
        return self.place.scope
