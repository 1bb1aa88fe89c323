"""Builds the Slack app's manifest from the table of commands, and the steps to install it."""

import json
from typing import Any

from hearhear.adapters.slack.setup.slash_names import UMBRELLA, slash_names
from hearhear.bot.commands import COMMANDS
from hearhear.settings import Settings

SCOPES = {
    "commands": "Slash commands and the shortcuts in a message's menu.",
    "app_mentions:read": "Commands and chat inside threads, where Slack has no slash commands.",
    "chat:write": "Posting debates and answers.",
    "chat:write.customize": "Giving each persona its own name and face.",
    "channels:join": "Entering a public channel when someone starts a debate there.",
    "channels:read": "Seeing whether it is in a public channel, and who created the channel.",
    "groups:read": "The same, for private channels that it was invited to.",
    "im:read": "The same, for a DM with the bot.",
    "channels:history": "Finding its own post after a fault, and reading a thread to debate.",
    "groups:history": "The same, for private channels that it was invited to.",
    "im:history": "The same for a DM with the bot, and chatting there.",
    "im:write": "Sending an export by DM, since a private answer cannot hold a file.",
    "reactions:read": "Counting votes.",
    "reactions:write": "Adding the reactions to vote with.",
    "users:read": "Members' names, and telling admins and bots from other members.",
    "files:read": "Reading a file that is given as context.",
    "files:write": "Posting exports, charts and code.",
}
EVENTS = ("app_mention", "message.im", "reaction_added", "reaction_removed", "app_home_opened")
UNINSTALL_EVENTS = ("app_uninstalled", "tokens_revoked")
DECIDE_THIS = "decide_this"
SHORTCUTS = {
    "debate_this": ("Debate this", "Debate this message or its whole thread"),
    DECIDE_THIS: ("Decide this", "Turn this thread into a decision memo"),
}
_UNKNOWN_ADDRESS = "https://hearhear.example.com"


def over_http(settings: Settings) -> bool:
    wanted = settings.slack_signing_secret or settings.hearhear_slack_public_url
    return bool(wanted) and not settings.slack_app_token


def public_url(settings: Settings, path: str) -> str:
    return f"{(settings.hearhear_slack_public_url or _UNKNOWN_ADDRESS).rstrip('/')}/slack/{path}"


def manifest(settings: Settings) -> dict[str, Any]:
    http, address = over_http(settings), public_url(settings, "events")
    requests = {"request_url": address} if http else {}
    shared = http or bool(settings.slack_client_id)
    redirects = {"redirect_urls": [public_url(settings, "oauth_redirect")]} if shared else {}
    commands = [
        {"command": f"/{theirs}", **_described(ours), "should_escape": True}
        | ({"url": address} if http else {})
        for ours, theirs in slash_names(settings.hearhear_slack_commands).items()
    ]
    shortcuts = [
        {"name": name, "type": "message", "callback_id": id, "description": description}
        for id, (name, description) in SHORTCUTS.items()
    ]
    return {
        "display_information": {
            "name": "hearhear",
            "description": "AI personas debate your topic in a thread, before a fair judge.",
        },
        "features": {
            "bot_user": {"display_name": "hearhear", "always_online": True},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "slash_commands": commands,
            "shortcuts": shortcuts,
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}, **redirects},
        "settings": {
            "event_subscriptions": {
                "bot_events": [*EVENTS, *(UNINSTALL_EVENTS if shared else ())],
                **requests,
            },
            "interactivity": {"is_enabled": True, **requests},
            "socket_mode_enabled": not http,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }


def _described(name: str) -> dict[str, str]:
    if name == UMBRELLA:
        return {"description": "Every hearhear command", "usage_hint": "help"}
    first, *others = COMMANDS[name].parameters
    hints = [first.name if first.required else f"[{first.name}]"]
    hints += [f"[{other.name}:…]" for other in others[:3]]
    return {"description": COMMANDS[name].summary[:100], "usage_hint": " ".join(hints)}


def setup_text(settings: Settings) -> str:
    steps = [
        "Open https://api.slack.com/apps?new_app=1, choose “From a manifest”, and paste the JSON "
        "below.",
        *(_http_steps(settings) if over_http(settings) else _SOCKET_STEPS),
    ]
    numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return f"{numbered}\n\n{json.dumps(manifest(settings), indent=2, ensure_ascii=False)}"


_SOCKET_STEPS = (
    "Under Basic Information > App-Level Tokens, generate a token with the scope "
    "connections:write. Put it in .env as SLACK_APP_TOKEN.",
    "Under Install App, install it in your workspace. Put the Bot User OAuth Token in .env as "
    "SLACK_BOT_TOKEN.",
    "Run `hearhear doctor`, then `hearhear serve`.",
)


def _http_steps(settings: Settings) -> list[str]:
    unknown = f"Replace {_UNKNOWN_ADDRESS} in it first, or set HEARHEAR_SLACK_PUBLIC_URL."
    return [
        *([] if settings.hearhear_slack_public_url else [unknown]),
        "From Basic Information, copy SLACK_SIGNING_SECRET, SLACK_CLIENT_ID and "
        "SLACK_CLIENT_SECRET into .env. Set HEARHEAR_SLACK_TOKEN_KEY to 32 or more random "
        "characters.",
        "Run `hearhear doctor`, then `hearhear serve`. Under Event Subscriptions, have Slack "
        "verify the address.",
        "Under Manage Distribution, activate public distribution. A workspace installs the app at "
        f"{public_url(settings, 'install')}.",
    ]
