"""Reads what comes with a request: attached files, a chosen message, or the thread so far."""

from collections.abc import Sequence
from dataclasses import dataclass

from hearhear.adapters.slack import files
from hearhear.adapters.slack.api import Json
from hearhear.adapters.slack.failures import Throttled
from hearhear.adapters.slack.incoming.markup import as_typed, unnamed, with_plain_mentions
from hearhear.adapters.slack.platform import SlackPlatform
from hearhear.bot.platform.scope import NO_MEDIA, Material, Place, Scope
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import MAX_CONTEXT
from hearhear.render.markdown import counted

_MOST_NAMES = 20
_MOST_THREAD_FILES = 10
_MOST_THREAD_CHARACTERS = MAX_CONTEXT * 3 // 4
"""Leaves room for the context and the files that the member gave."""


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
        caveats = [NO_MEDIA] * any(map(_is_media, self.attached))
        texts = [await files.read(api, team, f) for f in self.attached if not _is_media(f)]
        posted, whole = await self._messages()
        said, size, files_left = list[str](), 0, _MOST_THREAD_FILES
        for message in posted:
            documents = [file for file in message.get("files", ()) if not _is_media(file)]
            files_left -= len(documents)
            passage = await self._passage(message, documents) if files_left >= 0 else ""
            if not passage or (size := size + len(passage)) > _MOST_THREAD_CHARACTERS:
                whole = False
                break
            said.append(passage)
        if not whole:
            first = f"only the first {counted(len(said), 'message')} of" if said else "none of"
            caveats.append(f"I could read {first} this thread.")
        subject = await self._text(posted[0]) if posted else ""
        return Material(texts, said, subject, " ".join(caveats))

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

    async def _passage(self, message: Json, documents: Sequence[Json]) -> str:
        team, directory = self.scope.workspace, self.platform.directory
        author = message.get("username") or await directory.name(team, message.get("user", "U"))
        lines = [f"{author or 'Someone'}: {await self._text(message)}"]
        for file in documents:
            try:
                lines.append(await files.read(self.platform.api, team, file))
            except InputError as error:  # Nobody chose this file, so it stops nothing.
                lines.append(f"(An attachment is left out: {error})")
        return "\n".join(lines)

    async def _text(self, message: Json) -> str:
        typed = await typed_text(self.platform, self.scope.workspace, message.get("text", ""))
        return with_plain_mentions(typed)


def _is_media(file: Json) -> bool:
    return str(file.get("mimetype", "")).startswith(("image/", "video/", "audio/"))
