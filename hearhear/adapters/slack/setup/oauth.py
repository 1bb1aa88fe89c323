"""Installs the app in a workspace with Bolt's OAuth flow, and stores its token."""

from typing import Any

from cryptography.fernet import InvalidToken
from slack_bolt.oauth.async_oauth_flow import AsyncOAuthFlow
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings
from slack_sdk.oauth.installation_store import Installation
from slack_sdk.oauth.installation_store.async_installation_store import AsyncInstallationStore
from slack_sdk.oauth.state_store.async_state_store import AsyncOAuthStateStore

from hearhear.adapters.slack.api import Api, sdk_logger
from hearhear.adapters.slack.installations import Installations, cipher
from hearhear.adapters.slack.setup.manifest import SCOPES, public_url
from hearhear.bot.app import Bot

_STATE, _STATE_SECONDS = b"oauth state", 600


def install_flow(bot: Bot, api: Api, installations: Installations) -> AsyncOAuthFlow:
    settings, secret = bot.settings, bot.settings.slack_client_secret
    redirect = public_url(settings, "oauth_redirect")
    oauth = AsyncOAuthSettings(
        client_id=settings.slack_client_id,
        client_secret=secret.get_secret_value() if secret else None,
        scopes=list(SCOPES),
        user_scopes=[],
        redirect_uri=redirect if settings.hearhear_slack_public_url else None,
        install_page_rendering_enabled=False,
        installation_store=_InstallationStore(api, installations),
        state_store=_EncryptedStates(bot),
    )
    return AsyncOAuthFlow(client=api.client(), logger=sdk_logger(), settings=oauth)


class _InstallationStore(AsyncInstallationStore):
    def __init__(self, api: Api, installations: Installations) -> None:
        self._api, self._installations = api, installations

    async def async_save(self, installation: Installation) -> None:
        workspace = await self._api.identify(installation.bot_token or "")
        await self._installations.save(workspace)
        self._api.forget(workspace.team)


class _EncryptedStates(AsyncOAuthStateStore):
    """Needs no storage, so any process can finish an install that another began."""

    def __init__(self, bot: Bot) -> None:
        self._bot, self._cipher = bot, cipher(bot.settings)

    async def async_issue(self, *args: Any, **kwargs: Any) -> str:
        # A cookie would put the padding in quotes.
        return self._cipher.encrypt(_STATE).decode().rstrip("=")

    async def async_consume(self, state: str) -> bool:
        try:
            opened = self._cipher.decrypt(state.encode() + b"==", ttl=_STATE_SECONDS)
        except InvalidToken:
            return False
        return opened == _STATE and await self._bot.is_new_event(f"slack:install:{state}")
