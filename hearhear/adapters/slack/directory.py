"""Looks up members and channels, and caches the answers."""

from collections.abc import Iterator
from contextlib import suppress

from async_lru import alru_cache
from cachetools import LRUCache, TTLCache

from hearhear.adapters.slack.api import Api, Json
from hearhear.adapters.slack.failures import ApiRefusal, closed, missing_scope
from hearhear.bot.platform.chat_platform import PlaceGone, PlatformError
from hearhear.bot.platform.scope import Member, Scope
from hearhear.i18n import N_, _

# How long a change of name or role, or a new bot in a crowd, may go unnoticed.
_ROLE_SECONDS, _LIST_SECONDS = 60, 3600
# Of Slack's 100 look-ups a minute, voters get these. The rest are kept for commands.
_VOTER_LOOKUPS = 20
_MOST_LIST_PAGES = 10
_ADMIN_FLAGS = ("is_admin", "is_owner", "is_primary_owner")
_OUTSIDE = N_(
    "I'm not in this conversation. In a private channel, invite me with `/invite @hearhear` and "
    "try again. I can't join a DM between people: use a channel, or a DM with me."
)


class Directory:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._managers = api.settings.hearhear_slack_managers.replace(",", " ").split()
        self._user = alru_cache(10_000, ttl=_ROLE_SECONDS)(self._fetch_user)
        self._listed_bots = alru_cache(1_000, ttl=_LIST_SECONDS)(self._fetch_bots)
        self._is_bot: LRUCache[tuple[str, str], bool] = LRUCache(10_000)
        self._lookups_left: TTLCache[str, Iterator[int]] = TTLCache(1_000, 60)
        self._channel = alru_cache(10_000, ttl=_ROLE_SECONDS)(self._fetch_channel)

    async def member(self, scope: Scope, id: str, name: str = "") -> Member:
        """A channel's creator counts as a manager, since Slack does not name its managers."""
        user: Json = {}
        with suppress(PlatformError):
            user = await self._user(scope.workspace, id)
        # In a shared channel, another organisation's admin is not ours.
        at_home = user.get("team_id") in (None, scope.workspace)
        manages = id in self._managers or (at_home and user.get("admin", False))
        if organisation := user.get("admin_of"):
            manages |= organisation == (await self._api.workspace(scope.workspace)).enterprise
        if not manages:
            with suppress(PlatformError):
                channel = await self._channel(scope)
                manages = id == channel["user" if channel["is_im"] else "creator"]
        return Member(id, user.get("name") or name or id, manages)

    async def member_locale(self, team: str, id: str) -> str | None:
        with suppress(PlatformError):
            return (await self._user(team, id)).get("locale")
        return None

    async def channel_locale(self, scope: Scope) -> str | None:
        with suppress(PlatformError):
            return (await self._channel(scope)).get("locale")
        return None

    async def name(self, team: str, id: str) -> str:
        """Of a member or a channel. Empty if Slack does not say."""
        with suppress(PlatformError):
            if id.startswith(("U", "W")):
                return str((await self._user(team, id))["name"])
            return str((await self._channel(Scope("slack", team, id)))["name"] or "")
        return ""

    async def bots_among(self, team: str, members: set[str]) -> set[str]:
        """A few are looked up one by one; a crowd is held against the workspace's list.

        Whoever cannot be looked up counts as a person, so that a fault here loses no vote.
        """
        bots = {(await self._api.workspace(team)).bot_user, "USLACKBOT"}
        lookups = self._lookups_left.setdefault(team, iter(range(_VOTER_LOOKUPS, 0, -1)))
        unknown = [id for id in members - bots if (team, id) not in self._is_bot]
        for id in unknown:
            if len(unknown) > _VOTER_LOOKUPS or not next(lookups, 0):
                bots |= await self._listed_bots(team)
                break
            with suppress(PlatformError):
                self._is_bot[team, id] = (await self._user(team, id))["bot"]
        return {id for id in members if id in bots or self._is_bot.get((team, id))}

    async def enter(self, scope: Scope) -> None:
        """Joins a public channel if need be; raises `PlatformError` where the bot cannot post."""
        workspace = await self._api.workspace(scope.workspace)
        if workspace.lacks("chat:write"):
            raise missing_scope("chat:write")
        try:
            channel = await self._fetch_channel(scope)
        except PlaceGone:
            raise PlaceGone(_(_OUTSIDE)) from None
        except ApiRefusal:
            if not workspace.lacks("channels:read") and not workspace.lacks("groups:read"):
                raise PlaceGone(_(_OUTSIDE)) from None  # A group DM.
            raise
        if channel["is_archived"]:
            raise closed("is_archived")
        if channel["is_read_only"]:
            raise closed("restricted_action")
        if channel["is_non_threadable"]:
            raise closed("restricted_action_non_threadable_channel")
        if not (channel["is_member"] or channel["is_im"]):
            try:
                await self._api.call(scope.workspace, "conversations.join", channel=scope.channel)
            except ApiRefusal:
                raise closed("not_in_channel") from None

    async def _fetch_user(self, team: str, id: str) -> Json:
        user = (await self._api.call(team, "users.info", user=id, include_locale=True))["user"]
        profile, grid = user.get("profile", {}), user.get("enterprise_user", {})
        return {
            "name": profile.get("display_name") or profile.get("real_name") or user["name"],
            "admin": any(user.get(flag) for flag in _ADMIN_FLAGS),
            "admin_of": any(map(grid.get, _ADMIN_FLAGS)) and grid.get("enterprise_id"),
            "bot": user.get("is_bot", False),
            "team_id": user.get("team_id"),
            "locale": user.get("locale"),
        }

    async def _fetch_bots(self, team: str) -> set[str]:
        bots, cursor = set[str](), None
        with suppress(PlatformError):
            for _page in range(_MOST_LIST_PAGES):
                page = await self._api.call(team, "users.list", limit=1000, cursor=cursor)
                bots |= {user["id"] for user in page["members"] if user.get("is_bot")}
                if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                    break
        return bots

    async def _fetch_channel(self, scope: Scope) -> Json:
        info = await self._api.call(
            scope.workspace, "conversations.info", channel=scope.channel, include_locale=True
        )
        flags = ("is_im", "is_member", "is_archived", "is_read_only", "is_non_threadable")
        kept = ("name", "creator", "user", "locale", *flags)
        return {key: info["channel"].get(key) for key in kept}
