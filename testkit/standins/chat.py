"""What a test can do on either chat platform's stand-in, as a member would."""

from dataclasses import dataclass, field
from typing import Protocol


@dataclass
class Seen:
    """A message as a member sees it."""

    id: str
    author: str
    text: str
    """As read on screen: the platform's own escaping is undone."""
    avatar: str | None = None
    buttons: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    pinged: set[str] = field(default_factory=set)
    """Whom it notified, on the send or any edit: members' and groups' ids, or "everyone"."""
    versions: list[str] = field(default_factory=list)
    """Its text after the send and after each edit."""
    reactions: dict[str, set[str]] = field(default_factory=dict)
    is_card: bool = False
    private: bool = False
    acknowledged_in: float | None = None
    """For an answer: the seconds until the bot acknowledged the command."""


class ChatStandin(Protocol):
    """An async context manager. Members are made on first use, by name; "mod" manages channels."""

    platform: str
    env: dict[str, str]
    """The settings that point hearhear at it."""

    async def connected(self):
        """Wait until a bot is connected and takes commands."""

    def channel(self, name):
        """The id of a public channel, made on first use."""

    def member(self, name):
        """A member's id."""

    def set_language(self, language, member="ann"):
        """The locale of a member's own app. Any code is taken."""

    def set_server_language(self, language):
        """The locale of the server, or on Slack, of the workspace's channels."""

    def group(self, name):
        """The id of a role or user group, and its mention as the platform sends it."""

    async def command(self, name, arguments=None, *, channel, member="ann", thread=None) -> Seen:
        """Type a command in the platform's own way, and wait for its whole answer."""

    async def press(self, message, label, *, member="ann", form=None) -> Seen:
        """Press a button on a `Seen`, filling `form` (by argument name) into any form it opens."""

    async def mention(self, text, *, channel, member="ann", thread=None) -> Seen: ...

    async def react(self, message, emoji, *, member, remove=False, bot=False):
        """`emoji` is Unicode, perhaps with a skin tone. It counts while no bot is connected too."""

    def crowd(self, message, emoji, members):
        """Reactions of which the bot is not told, as while it is down."""

    def messages(self, channel, thread=None) -> list[Seen]:
        """What stands there now, oldest first. A thread is named by its first message's id."""

    def delete_message(self, message): ...

    def lock_thread(self, channel, thread): ...

    def fail_randomly(self, rate, seed):
        """Fail that share of API calls: 429s, 5xx and hang-ups, before or after taking effect."""

    def refuse_cards(self):
        """Refuse every message that is drawn as a card."""

    def hang_up_after_storing(self, containing):
        """Store the next new or edited message that holds that text, then drop the connection."""

    async def drop_connection(self):
        """Close the gateway or socket, as the platform does now and then."""
