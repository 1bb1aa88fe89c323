"""Who sent a command, mention, button press or form, and how to answer them."""

from dataclasses import dataclass

from hearhear.adapters.slack.api import Json
from hearhear.adapters.slack.platform import PLATFORM
from hearhear.bot.platform.scope import Place, Scope


@dataclass(frozen=True)
class SlackRequest:
    place: Place
    user: str
    key: str
    user_name: str = ""
    response_url: str | None = None
    """Answers even where the bot is no member: five times, for half an hour."""
    trigger: str | None = None
    """Opens a form, for three seconds."""
    replaces: bool = False
    """The answer takes the place of the private message whose button was pressed."""

    @property
    def team(self) -> str:
        return self.place.scope.workspace


def place_of(team: str, channel: str, thread: str | None = None) -> Place:
    return Place(Scope(PLATFORM, team, channel), thread)


def from_message(team: str, event: Json) -> SlackRequest:
    place = place_of(team, event["channel"], event.get("thread_ts"))
    return SlackRequest(place, event["user"], f"slack:{event['channel']}:{event['ts']}")


def from_interaction(place: Place, body: Json) -> SlackRequest:
    """A slash command, a button, a shortcut or a form."""
    user = body.get("user") or {"id": body["user_id"], "username": body.get("user_name", "")}
    trigger = body["trigger_id"]
    name, url = user.get("username", ""), body.get("response_url")
    return SlackRequest(place, user["id"], f"slack:{trigger}", name, url, trigger)
