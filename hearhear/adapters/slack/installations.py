"""The tokens of the workspaces that installed the app, stored encrypted."""

import base64
import hashlib
import json
from dataclasses import asdict, dataclass, field

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from hearhear.adapters.slack.failures import BadToken
from hearhear.bot.store.key_value import KeyValueTable
from hearhear.engine.errors import InputError
from hearhear.settings import Settings

SHORTEST_KEY = 32


@dataclass(frozen=True)
class Workspace:
    """One installation of the app. It is stored as JSON, so a new field needs a default."""

    team: str
    name: str
    url: str
    bot_user: str
    bot_id: str
    scopes: str
    """Comma-separated; empty if Slack did not say."""
    token: str = field(repr=False)
    enterprise: str = ""
    """The Enterprise Grid organisation that it belongs to, if any."""

    def lacks(self, scope: str) -> bool:
        return bool(self.scopes) and scope not in self.scopes.replace(" ", "").split(",")


def cipher(settings: Settings) -> MultiFernet:
    """Encrypts with the first key and decrypts with any, so that a key can be replaced."""
    setting = settings.hearhear_slack_token_key
    keys = [key.strip() for key in (setting.get_secret_value() if setting else "").split(",")]
    if any(len(key) < SHORTEST_KEY for key in keys):
        raise InputError(
            f"Set HEARHEAR_SLACK_TOKEN_KEY to {SHORTEST_KEY} or more random characters, such as "
            "the output of `openssl rand -hex 32`. It encrypts each workspace's token."
        )
    digests = (hashlib.sha256(key.encode()).digest() for key in keys)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(digest)) for digest in digests])


class Installations:
    def __init__(self, settings: Settings, table: KeyValueTable) -> None:
        self._cipher, self._table = cipher(settings), table

    async def save(self, workspace: Workspace) -> None:
        encrypted = self._cipher.encrypt(json.dumps(asdict(workspace)).encode())
        await self._table.put(workspace.team, encrypted.decode())

    async def load(self, team: str) -> Workspace | None:
        encrypted = await self._table.get(team)
        try:
            return Workspace(**json.loads(self._cipher.decrypt(encrypted))) if encrypted else None
        except InvalidToken:
            raise BadToken(
                f"HEARHEAR_SLACK_TOKEN_KEY does not open the token of workspace {team}. "
                "Add the former key after a comma, or install the app again.",
                60,
            ) from None

    async def delete(self, team: str) -> None:
        await self._table.delete(team)
