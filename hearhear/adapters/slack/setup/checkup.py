"""Checks the Slack settings and tokens, for `doctor` and at start-up."""

from hearhear.adapters.slack.api import Api, open_api
from hearhear.adapters.slack.failures import ApiRefusal, BadToken
from hearhear.adapters.slack.installations import Workspace, cipher
from hearhear.adapters.slack.setup.manifest import SCOPES, public_url
from hearhear.adapters.slack.setup.slash_names import slash_names
from hearhear.engine.errors import InputError
from hearhear.settings import Settings

_STEPS = "`hearhear setup slack` prints the steps."


def require_settings(settings: Settings) -> None:
    """Raises if a setting is missing that the others need."""
    slash_names(settings.hearhear_slack_commands)
    if not (settings.slack_bot_token or settings.slack_client_id):
        raise InputError(f"Set SLACK_BOT_TOKEN, which begins with xoxb-. {_STEPS}")
    if not (settings.slack_app_token or settings.slack_signing_secret):
        raise InputError(
            "Set SLACK_APP_TOKEN, which begins with xapp-, or SLACK_SIGNING_SECRET to take events "
            f"over HTTP. {_STEPS}"
        )
    if settings.slack_client_id:
        cipher(settings)
        if not (settings.slack_client_secret and settings.slack_signing_secret):
            raise InputError(
                "SLACK_CLIENT_ID needs SLACK_CLIENT_SECRET and SLACK_SIGNING_SECRET beside it. "
                "Both are on the app's Basic Information page."
            )


async def home_workspace(api: Api) -> Workspace | None:
    wrong = BadToken(
        "Slack refused SLACK_BOT_TOKEN. Copy the Bot User OAuth Token, which begins with xoxb-, "
        "from the app's Install App page."
    )
    try:
        workspace = await api.home()
    except BadToken:
        raise wrong from None
    if workspace and not workspace.bot_id:  # A member's own token.
        raise wrong
    return workspace


async def socket_address(api: Api) -> str:
    secret = api.settings.slack_app_token
    token = secret.get_secret_value() if secret else ""
    try:
        opened = await api.attempt(lambda: api.client().apps_connections_open(app_token=token))
    except (BadToken, ApiRefusal):
        raise BadToken(
            "Slack refused SLACK_APP_TOKEN. Under Basic Information > App-Level Tokens, generate "
            "one with the scope connections:write. It begins with xapp-."
        ) from None
    return str(opened["url"])


async def _lacks_home(api: Api, workspace: Workspace) -> bool:
    """Publishes the bot's own Home tab, which nobody sees."""
    view = {"type": "home", "blocks": []}
    try:
        await api.call(workspace.team, "views.publish", user_id=workspace.bot_user, view=view)
    except ApiRefusal as refusal:
        return refusal.code == "not_enabled"
    return False


async def check(settings: Settings) -> str:
    require_settings(settings)
    found = []
    async with open_api(settings) as api:
        if workspace := await home_workspace(api):
            if missing := [scope for scope in SCOPES if workspace.lacks(scope)]:
                raise InputError(
                    f"The Slack app lacks the scopes {', '.join(missing)}. "
                    "Add them under OAuth & Permissions, then reinstall the app."
                )
            found.append(f"installed in {workspace.name}")
            if await _lacks_home(api, workspace):
                found.append(
                    "to get the Home tab and “Decide this”, paste the manifest of "
                    "`hearhear setup slack` again"
                )
        if settings.slack_app_token:
            await socket_address(api)
            found.append("Socket Mode works")
        else:
            found.append("takes events at /slack/events (only Slack can test the signing secret)")
    if settings.slack_client_id:
        known = settings.hearhear_slack_public_url
        address = public_url(settings, "install") if known else "/slack/install"
        found.append(f"workspaces install it at {address}")
    return "; ".join(found)
