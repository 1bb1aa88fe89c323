"""The tokens of the workspaces that installed the app, stored encrypted."""

import base64
import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Protocol

from hearhear.adapters.slack.failures import BadToken
from hearhear.engine.errors import InputError
from hearhear.settings import Settings

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet

SHORTEST_KEY = 32


@dataclass(frozen=True)
class Workspace:
    """Stored: a field may be added, with a default."""

    team: str
    name: str
    url: str
    bot_user: str
    bot_id: str
    scopes: str
    """With commas between; empty if Slack did not say."""
    token: str = field(repr=False)

    def lacks(self, scope: str) -> bool:
        return bool(self.scopes) and scope not in self.scopes.replace(" ", "").split(",")


class TokenStore(Protocol):
    async def put(self, team: str, text: str, /) -> None: ...

    async def get(self, team: str, /) -> str | None: ...

    async def delete(self, team: str, /) -> None: ...


def cipher(settings: Settings) -> "MultiFernet":
    """Encrypts with the first key and decrypts with any, so that a key can be replaced."""
    from cryptography.fernet import Fernet, MultiFernet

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
    def __init__(self, settings: Settings, shelf: TokenStore) -> None:
        self._cipher, self._shelf = cipher(settings), shelf

    async def save(self, workspace: Workspace) -> None:
        sealed = self._cipher.encrypt(json.dumps(asdict(workspace)).encode())
        await self._shelf.put(workspace.team, sealed.decode())

    async def load(self, team: str) -> Workspace | None:
        from cryptography.fernet import InvalidToken

        sealed = await self._shelf.get(team)
        try:
            return Workspace(**json.loads(self._cipher.decrypt(sealed))) if sealed else None
        except InvalidToken:
            raise BadToken(
                f"HEARHEAR_SLACK_TOKEN_KEY does not open the token of workspace {team}. "
                "Add the former key after a comma, or install the app again.",
                60,
            ) from None

    async def delete(self, team: str) -> None:
        await self._shelf.delete(team)
