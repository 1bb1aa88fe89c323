"""A message with its buttons and files, in a form that is the same for every platform."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Self
from urllib.parse import parse_qsl, urlencode

from hearhear.engine.values import Persona
from hearhear.i18n import pgettext
from hearhear.render.cards import MOST_CHARACTERS, Card

BUTTON_PREFIX = "hearhear:"


@dataclass(frozen=True)
class Button:
    """Runs a command. If that lacks a required argument, the adapter asks for it in a form."""

    label: str
    command: str
    arguments: Mapping[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        """Holds all that a press needs, so that buttons outlive a restart."""
        return f"{BUTTON_PREFIX}{self.command}?{urlencode(self.arguments)}"

    @classmethod
    def from_id(cls, id: str) -> Self:
        command, _, query = id.removeprefix(BUTTON_PREFIX).partition("?")
        return cls("", command, dict(parse_qsl(query)))


def new_debate() -> Button:
    return Button(pgettext("button", "New debate"), "debate")


@dataclass(frozen=True)
class HeadlineExtras:
    """What a debate's card in the channel has beyond the usual. Stored with the debate."""

    ping_group: str | None = None
    buttons: tuple[Button, ...] = ()

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, body: str) -> Self:
        stored = json.loads(body)
        return cls(stored["ping_group"], tuple(Button(**each) for each in stored["buttons"]))


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    media_type: str


@dataclass(frozen=True)
class OutgoingMessage:
    text: str = ""
    """Markdown, from members and models too. Nothing in it may ping anyone."""
    persona: Persona | None = None
    """None posts under the bot's own name."""
    buttons: tuple[Button, ...] = ()
    files: tuple[File, ...] = ()
    mark: str = ""
    """Unique to this message, for `ChatPlatform.find`."""
    ping: str | None = None
    """The one member whom the message may notify."""
    card: Card | None = None
    """Drawn in place of `text`, which defaults to the card's own."""
    ping_group: str | None = None
    """The id of the one Discord role or Slack user group that the message notifies."""

    def __post_init__(self) -> None:
        if self.card and not self.text:
            object.__setattr__(self, "text", self.card.text)
        if len(self.text) > MOST_CHARACTERS:
            object.__setattr__(self, "card", None)
