"""Slack as a `ChatPlatform`. Speeches are posted whole, since an edit removes the persona."""

import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from cachetools import LRUCache

from hearhear.adapters.slack import files
from hearhear.adapters.slack.api import Api, Json, open_api
from hearhear.adapters.slack.directory import Directory
from hearhear.adapters.slack.failures import ApiRefusal, closed
from hearhear.adapters.slack.payloads import (
    CHARACTERS,
    appearance,
    escape,
    file_ids,
    has_mark,
    metadata,
    payload,
)
from hearhear.adapters.slack.reaction_names import name_of, reaction
from hearhear.bot.app import Bot
from hearhear.bot.platform.chat_platform import (
    Limits,
    MessageGone,
    PlatformError,
    Reaction,
    TryAgain,
)
from hearhear.bot.platform.scope import Place
from hearhear.i18n import _
from hearhear.render.messages import OutgoingMessage

PLATFORM = "slack"
_NO_PREVIEWS_OR_PINGS = {
    "unfurl_links": False,
    "unfurl_media": False,
    "link_names": False,
    "mrkdwn": False,
}
_BAD_BLOCKS = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long")
# A busy channel is not read to its beginning in search of a post that never arrived.
_MOST_HISTORY_READ = 1000

logger = logging.getLogger(__name__)


def seconds_ago(seconds: float) -> str:
    """A past time in the form of a Slack message id, which is a timestamp."""
    return f"{time.time() - seconds:.6f}"


@asynccontextmanager
async def posting(bot: Bot) -> AsyncIterator["SlackPlatform"]:
    async with open_api(bot.settings, bot.store.installations) as api:
        platform = SlackPlatform(api)
        bot.attach(PLATFORM, platform)
        yield platform


class SlackPlatform:
    limits = Limits(characters=CHARACTERS, edit_seconds=None)

    def __init__(self, api: Api) -> None:
        self.api, self.directory = api, Directory(api)
        self._shared: LRUCache[str, list[str]] = LRUCache(1024)
        """By mark, the ids of files that are posted while their message is not."""

    def measure(self, text: str) -> int:
        return len(escape(text))

    def link(self, place: Place, message: str | None = None) -> str:
        site = self.api.addresses.get(place.scope.workspace, "https://slack.com/")
        channel, target = place.scope.channel, message or place.thread
        address = f"{site}archives/{channel}" + (f"/p{target.replace('.', '')}" if target else "")
        is_reply = place.thread not in (None, target)
        return address + (f"?thread_ts={place.thread}&cid={channel}" if is_reply else "")

    async def open_thread(self, place: Place, message: str, title: str) -> Place:
        """A thread begins with its first reply, has no title, and holds no threads."""
        return Place(place.scope, place.thread or message)

    async def rename_thread(self, place: Place, title: str) -> None:
        pass

    async def post(self, place: Place, message: OutgoingMessage) -> str:
        # Files go first, so that a message which `find` sees is known to be whole.
        shared = await self._share_once(place, message) if message.files else []
        posted = await self._post_as_persona(place, message, shared)
        self._shared.pop(message.mark, None)
        if place.thread and "thread_ts" not in posted.get("message", {"thread_ts": None}):
            # Slack puts a reply to a deleted message in the channel.
            with suppress(PlatformError):
                await self.delete(place, posted["ts"])
            raise closed("thread_not_found")
        return str(posted["ts"])

    async def _post_as_persona(
        self, place: Place, message: OutgoingMessage, shared: list[str]
    ) -> Json:
        """If Slack refuses the persona, the bot posts as itself and names it."""
        workspace = await self.api.workspace(place.scope.workspace)
        post = partial(
            self._write,
            place,
            "chat.postMessage",
            message,
            shared,
            once=True,
            **_NO_PREVIEWS_OR_PINGS,
        )
        # A card is edited as votes come in, and an edit would lose the persona.
        if message.persona and not message.card and not workspace.lacks("chat:write.customize"):
            try:
                return await post(thread_ts=place.thread, **appearance(message.persona))
            except ApiRefusal as refusal:
                logger.warning("Slack refused a persona (%s); posting as the bot.", refusal.code)
        return await post(thread_ts=place.thread)

    async def _write(
        self, place: Place, method: str, message: OutgoingMessage, shared: list[str], **options: Any
    ) -> Json:
        content = partial(payload, message, signed="username" not in options, shared=shared)
        options["metadata"] = metadata(message)
        try:
            return await self._call(place, method, **content(), **options)
        except ApiRefusal as refusal:
            if refusal.code not in _BAD_BLOCKS or message.card:
                raise
        return await self._call(place, method, **content(styled=False), **options)

    async def _share_once(self, place: Place, message: OutgoingMessage) -> list[str]:
        if message.mark not in self._shared:
            self._shared[message.mark] = await files.share(self.api, place, message.files)
        await files.until_shown(self.api, place.scope.workspace, self._shared[message.mark][-1])
        return self._shared[message.mark]

    async def edit(self, place: Place, id: str, message: OutgoingMessage) -> None:
        await self._write(place, "chat.update", message, [], ts=id, link_names=False)

    async def message(self, place: Place, id: str) -> Json:
        """Unlike a thread, one message can be read without the strictest of the rate limits."""
        return dict((await self._call(place, "reactions.get", timestamp=id, full=True))["message"])

    async def delete(self, place: Place, id: str) -> None:
        with suppress(MessageGone):
            shared = []
            with suppress(ApiRefusal):
                shared = file_ids(await self.message(place, id))
            for file in shared:
                await self._delete_file(place, file)
            await self._call(place, "chat.delete", ts=id)

    async def _delete_file(self, place: Place, id: str) -> None:
        try:
            await self.api.call(place.scope.workspace, "files.delete", file=id)
        except ApiRefusal as refusal:
            if refusal.code not in ("file_not_found", "file_deleted"):
                raise

    async def find(
        self, place: Place, message: OutgoingMessage, after: str | None
    ) -> Sequence[str]:
        ours = await self._own_messages(place, after)
        if ours and message.files and files.has_files(ours[-1], message.files):
            self._shared[message.mark] = [file["id"] for file in ours[-1]["files"]]
        return [posted["ts"] for posted in ours if has_mark(posted, message.mark)]

    async def _own_messages(self, place: Place, after: str | None) -> list[Json]:
        team, found, read = place.scope.workspace, [], 0
        me = await self.api.workspace(team)
        method = "conversations.replies" if place.thread else "conversations.history"
        query = {"channel": place.scope.channel, "oldest": after, "include_all_metadata": True}
        query |= {"ts": place.thread} if place.thread else {}
        async for posted in self.api.pages(team, method, patient=True, **query):
            ours = posted.get("bot_id") == me.bot_id or posted.get("user") == me.bot_user
            if ours and posted["ts"] != place.thread and posted["ts"] > (after or ""):
                found.append(posted)
            if (read := read + 1) >= _MOST_HISTORY_READ and not place.thread:
                break
        return sorted(found, key=lambda posted: posted["ts"])

    async def show_working(self, place: Place) -> float:
        if place.thread:
            where: Json = {"channel_id": place.scope.channel, "thread_ts": place.thread}
            # Translators: Slack shows it after the bot's name.
            where["status"] = _("is writing…")
            await self.api.call(place.scope.workspace, "assistant.threads.setStatus", **where)
        return 100

    async def react(self, place: Place, id: str, emoji: str) -> None:
        try:
            await self._call(place, "reactions.add", timestamp=id, name=name_of(emoji))
        except ApiRefusal as refusal:
            if refusal.code != "already_reacted":
                raise

    async def reactions(self, place: Place, id: str) -> Sequence[Reaction]:
        entries = (await self.message(place, id)).get("reactions", ())
        if any(len(entry["users"]) < entry["count"] for entry in entries):
            raise TryAgain(_("Slack named only some of those who reacted."))
        found = [
            each
            for entry in entries
            for member in entry["users"]
            if (each := reaction(member, entry["name"]))
        ]
        bots = await self.directory.bots_among(place.scope.workspace, {r.member for r in found})
        return [each for each in found if each.member not in bots]

    async def _call(self, place: Place, method: str, **arguments: Any) -> Json:
        scope = place.scope
        return await self.api.call(scope.workspace, method, channel=scope.channel, **arguments)
