"""Who a member is, and whether the bot can post in a channel."""

from contextlib import suppress

from hearhear.adapters.slack.api import Api, Json
from hearhear.adapters.slack.failures import Refusal, closed, lacking
from hearhear.adapters.slack.lookups import Lookups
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
        self._users: Lookups[Json] = Lookups()
        self._channels: Lookups[Json] = Lookups()

    async def member(self, scope: Scope, id: str, name: str = "") -> Member:
        """Slack tells only Enterprise admin apps who manages a channel, so its creator does."""
        user: Json = {}
        with suppress(PlatformError):
            user = await self._user(scope.workspace, id, _ROLE_SECONDS)
        # In a shared channel, another organisation's admin is not ours.
        at_home = user.get("team_id") in (None, scope.workspace)
        manages = id in self._managers or (at_home and user.get("admin", False))
        if not manages:
            with suppress(PlatformError):
                channel = await self._channel(scope, _ROLE_SECONDS)
                manages = id == channel["user" if channel["is_im"] else "creator"]
        return Member(id, user.get("name") or name or id, manages)

    async def name(self, team: str, id: str) -> str:
        with suppress(PlatformError):
            return str((await self._user(team, id, _ROLE_SECONDS))["name"])
        return id

    async def is_bot(self, team: str, id: str) -> bool:
        if id in ((await self._api.workspace(team)).bot_user, "USLACKBOT"):
            return True
        with suppress(Rejected):
            return bool((await self._user(team, id, _KIND_SECONDS))["bot"])
        return False

    async def enter(self, scope: Scope) -> None:
        """Joins a public channel if need be; raises `PlatformError` where the bot cannot post."""
        workspace = await self._api.workspace(scope.workspace)
        if workspace.lacks("chat:write"):
            raise lacking("chat:write")
        try:
            channel = await self._channel(scope, 0)
        except PlaceGone:
            raise PlaceGone(_OUTSIDE) from None
        except Refusal:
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
            except Refusal:
                raise closed("not_in_channel") from None

    async def _user(self, team: str, id: str, seconds: float) -> Json:
        async def fetch() -> Json:
            user = (await self._api.call(team, "users.info", user=id))["user"]
            profile = user.get("profile", {})
            return {
                "name": profile.get("display_name") or profile.get("real_name") or user["name"],
                "admin": any(user.get(flag) for flag in _ADMIN_FLAGS),
                "bot": user.get("is_bot", False),
                "team_id": user.get("team_id"),
            }

        return await self._users.get((team, id), seconds, fetch)

    async def _channel(self, scope: Scope, seconds: float) -> Json:
        async def fetch() -> Json:
            info = await self._api.call(
                scope.workspace, "conversations.info", channel=scope.channel
            )
            kept = ("creator", "user", "is_im", "is_member", "is_archived", "is_read_only")
            return {key: info["channel"].get(key) for key in kept}

        return await self._channels.get(scope, seconds, fetch)
