"""Looks up members and channels, and caches the answers."""

from contextlib import suppress

from async_lru import alru_cache

from hearhear.adapters.slack.api import Api, Json
from hearhear.adapters.slack.failures import ApiRefusal, closed, missing_scope
from hearhear.bot.platform.chat_platform import PlaceGone, PlatformError, Rejected
from hearhear.bot.platform.scope import Member, Scope

# How long a change of name or role may go unnoticed. A bot stays a bot.
_ROLE_SECONDS, _KIND_SECONDS = 60, 86_400
_ADMIN_FLAGS = ("is_admin", "is_owner", "is_primary_owner")
_OUTSIDE = (
    "I'm not in this conversation. In a private channel, invite me with `/invite @hearhear` and "
    "try again. I can't join a DM between people: use a channel, or a DM with me."
)


class Directory:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._managers = api.settings.hearhear_slack_managers.replace(",", " ").split()
        self._user = alru_cache(10_000, ttl=_ROLE_SECONDS)(self._fetch_user)
        self._user_for_kind = alru_cache(10_000, ttl=_KIND_SECONDS)(self._fetch_user)
        self._channel = alru_cache(10_000, ttl=_ROLE_SECONDS)(self._fetch_channel)

    async def member(self, scope: Scope, id: str, name: str = "") -> Member:
        """A channel's creator counts as a manager, since Slack does not name its managers."""
        user: Json = {}
        with suppress(PlatformError):
            user = await self._user(scope.workspace, id)
        # In a shared channel, another organisation's admin is not ours.
        at_home = user.get("team_id") in (None, scope.workspace)
        manages = id in self._managers or (at_home and user.get("admin", False))
        if not manages:
            with suppress(PlatformError):
                channel = await self._channel(scope)
                manages = id == channel["user" if channel["is_im"] else "creator"]
        return Member(id, user.get("name") or name or id, manages)

    async def name(self, team: str, id: str) -> str:
        with suppress(PlatformError):
            return str((await self._user(team, id))["name"])
        return id

    async def is_bot(self, team: str, id: str) -> bool:
        if id in ((await self._api.workspace(team)).bot_user, "USLACKBOT"):
            return True
        with suppress(Rejected):
            return bool((await self._user_for_kind(team, id))["bot"])
        return False

    async def enter(self, scope: Scope) -> None:
        """Joins a public channel if need be; raises `PlatformError` where the bot cannot post."""
        workspace = await self._api.workspace(scope.workspace)
        if workspace.lacks("chat:write"):
            raise missing_scope("chat:write")
        try:
            channel = await self._fetch_channel(scope)
        except PlaceGone:
            raise PlaceGone(_OUTSIDE) from None
        except ApiRefusal:
            if not workspace.lacks("channels:read") and not workspace.lacks("groups:read"):
                raise PlaceGone(_OUTSIDE) from None  # A group DM.
            raise
        if channel["is_archived"]:
            raise closed("is_archived")
        if channel["is_read_only"]:
            raise closed("restricted_action")
        if not (channel["is_member"] or channel["is_im"]):
            try:
                await self._api.call(scope.workspace, "conversations.join", channel=scope.channel)
            except ApiRefusal:
                raise closed("not_in_channel") from None

    async def _fetch_user(self, team: str, id: str) -> Json:
        user = (await self._api.call(team, "users.info", user=id))["user"]
        profile = user.get("profile", {})
        return {
            "name": profile.get("display_name") or profile.get("real_name") or user["name"],
            "admin": any(user.get(flag) for flag in _ADMIN_FLAGS),
            "bot": user.get("is_bot", False),
            "team_id": user.get("team_id"),
        }

    async def _fetch_channel(self, scope: Scope) -> Json:
        info = await self._api.call(scope.workspace, "conversations.info", channel=scope.channel)
        kept = ("creator", "user", "is_im", "is_member", "is_archived", "is_read_only")
        return {key: info["channel"].get(key) for key in kept}
