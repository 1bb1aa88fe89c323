"""The permissions that the bot asks for, and the link that invites it with them."""

import base64
from typing import NamedTuple

from hearhear.i18n import N_
from hearhear.settings import Settings

PORTAL = "https://discord.com/developers/applications"


class Permission(NamedTuple):
    bit: int
    name: str
    reason: str


# Translators: a permission, as Discord's own app names it.
VIEW = Permission(1 << 10, N_("View Channel"), "see the channel and the votes in it")
# Translators: a permission, as Discord's own app names it.
SEND = Permission(1 << 11, N_("Send Messages"), "post the topic")
# Translators: a permission, as Discord's own app names it.
HISTORY = Permission(1 << 16, N_("Read Message History"), "count votes, and post nothing twice")
# Translators: a permission, as Discord's own app names it.
OPEN_THREADS = Permission(1 << 35, N_("Create Public Threads"), "give each debate a thread")
# Translators: a permission, as Discord's own app names it.
SEND_IN_THREADS = Permission(1 << 38, N_("Send Messages in Threads"), "post in that thread")
WEBHOOKS = Permission(1 << 29, "Manage Webhooks", "give each persona its name and face")
REACT = Permission(1 << 6, "Add Reactions", "offer the reactions to vote with")
ATTACH = Permission(1 << 15, "Attach Files", "post charts and code")
EMBED = Permission(1 << 14, "Embed Links", "draw a debate's cards")
# Translators: a permission, as Discord's own app names it.
CONNECT = Permission(1 << 20, N_("Connect"), "write in a voice channel's chat")
"""Not asked for, since most servers give it to everyone."""
PERMISSIONS = (VIEW, SEND, HISTORY, OPEN_THREADS, SEND_IN_THREADS, WEBHOOKS, REACT, ATTACH, EMBED)


def invite_link(application: int | str) -> str:
    return (
        f"https://discord.com/oauth2/authorize?client_id={application}"
        f"&scope=bot+applications.commands&permissions={sum(each.bit for each in PERMISSIONS)}"
    )


def setup_text(settings: Settings) -> str:
    application = _application_in(settings)
    steps = [
        f"Invite the bot to your server:\n   {invite_link(application or 'APPLICATION_ID')}",
        "Run `hearhear serve`, and type /debate in a channel.",
    ]
    if application is None:
        steps[0] += "\n   Run this command again with the token set, and the id is filled in."
        steps[:0] = [
            f"Press New Application at {PORTAL}",
            "Under Bot, press Reset Token. Leave the privileged intents off.",
            "Put the token in a file named .env:  DISCORD_TOKEN=…",
        ]
    return "\n".join(
        [
            *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
            "\nThe link asks for these permissions:",
            *(f"  {each.name:<26}to {each.reason}" for each in PERMISSIONS),
        ]
    )


def _application_in(settings: Settings) -> str | None:
    """A token begins with its bot's id, which for any bot made since 2016 is the application's."""
    if settings.discord_token is None:
        return None
    head = settings.discord_token.get_secret_value().removeprefix("Bot ").partition(".")[0]
    try:
        id = base64.urlsafe_b64decode(head + "==").decode("ascii")
    except ValueError:
        return None
    return id if id.isdigit() else None
