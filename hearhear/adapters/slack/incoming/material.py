"""Reads what comes with a request: attached files, a chosen message, or the thread so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from hearhear.adapters.slack import files
from hearhear.adapters.slack.api import Json
from hearhear.adapters.slack.failures import Throttled
from hearhear.adapters.slack.incoming.markup import as_typed, unnamed, with_plain_mentions
from hearhear.adapters.slack.platform import SlackPlatform
from hearhear.bot.platform.scope import NO_MEDIA, Material, Place, Scope
from hearhear.bot.platform.threads import ThreadMessage, read_thread
from hearhear.engine.state.options import Excerpt
from hearhear.i18n import _

_MOST_NAMES = 20


async def names_in(platform: SlackPlatform, team: str, text: str) -> dict[str, str]:
    return {id: await platform.directory.name(team, id) for id in unnamed(text)[:_MOST_NAMES]}


async def typed_text(platform: SlackPlatform, team: str, text: str) -> str:
    return as_typed(text, await names_in(platform, team, text))


@dataclass(frozen=True)
class Enclosures:
    """What came with a request, not yet fetched."""

    platform: SlackPlatform
    scope: Scope
    attached: Sequence[Json] = ()
    message: str | None = None
    thread: str | None = None
    until: str | None = None
    """The thread is read up to this message, which is the request itself."""

    def __bool__(self) -> bool:
        return bool(self.attached or self.message or self.thread)

    async def read(self) -> Material:
        api, team = self.platform.api, self.scope.workspace
        caveats = [_(NO_MEDIA)] * any(map(_is_media, self.attached))
        texts = [await files.read(api, team, f) for f in self.attached if not _is_media(f)]
        posted, whole = await self._messages()
        posted[1:] = await self._by_people(posted[1:])
        thread = await read_thread((await self._unread(each) for each in posted), whole=whole)
        return replace(
            thread,
            files=texts,
            thread=self.thread,
            caveat=" ".join([*caveats, thread.caveat]).strip(),
        )

    async def _messages(self) -> tuple[list[Json], bool]:
        """And whether they are all. An app outside the Marketplace may read 15 a minute."""
        if self.thread is None:
            place = Place(self.scope)
            return [await self.platform.message(place, self.message)] if self.message else [], True
        found, query = [], {"channel": self.scope.channel, "ts": self.thread, "latest": self.until}
        try:
            async for message in self.platform.api.pages(
                self.scope.workspace, "conversations.replies", patient=False, **query
            ):
                found.append(message)
        except Throttled:
            return found, False
        return found, True

    async def _by_people(self, messages: list[Json]) -> list[Json]:
        """What a model wrote here earlier must not pass for what the team knows."""
        ours = (await self.platform.api.workspace(self.scope.workspace)).bot_id
        return [each for each in messages if not ours or each.get("bot_id") != ours]

    async def _unread(self, message: Json) -> ThreadMessage:
        platform, team = self.platform, self.scope.workspace
        name = message.get("username") or await platform.directory.name(
            team, message.get("user", "U")
        )
        words = Excerpt(
            member=message.get("user", ""),
            name=name or _("Someone"),
            text=with_plain_mentions(await typed_text(platform, team, message.get("text", ""))),
            url=platform.link(Place(self.scope, self.thread), message["ts"]),
        )
        documents = [file for file in message.get("files", ()) if not _is_media(file)]
        return ThreadMessage(words, [partial(files.read, platform.api, team, f) for f in documents])


def _is_media(file: Json) -> bool:
    return str(file.get("mimetype", "")).startswith(("image/", "video/", "audio/"))
