"""Reads what comes with a request: attached files, and a message that was replied to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import discord

from hearhear.adapters.discord.faults import with_retries
from hearhear.bot.platform.chat_platform import PlatformError
from hearhear.bot.platform.scope import NO_MEDIA, Material
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import Excerpt
from hearhear.i18n import N_, _
from hearhear.transcripts.documents import check_size, read_document

# Translators: Apps is in Discord's own menu. The two entries are ours, in the context "menu".
WITHHELD = N_(
    "Discord does not let me read the message that you replied to. In that message's menu, "
    "choose Apps, then “Debate this” or “Decide this”."
)


class Attachment(NamedTuple):
    name: str
    size: int
    url: str
    media_type: str

    @classmethod
    def from_payload(cls, payload: Mapping[str, Any]) -> Self:
        media_type = payload.get("content_type") or ""
        return cls(payload["filename"], payload["size"], payload["url"], media_type)

    @property
    def is_media(self) -> bool:
        return self.media_type.startswith(("image/", "video/", "audio/"))


@dataclass(frozen=True)
class Enclosures:
    """What came with a request, not yet downloaded."""

    files: Sequence[Attachment] = ()
    quoted: Excerpt | None = None
    """The message that was replied to or forwarded."""
    withheld: bool = False
    """Discord gave that message without its text."""

    def __bool__(self) -> bool:
        return bool(self.files or self.quoted or self.withheld)

    async def read(self, client: discord.Client, pause: float) -> Material:
        caveats = [WITHHELD] * self.withheld + [NO_MEDIA] * any(f.is_media for f in self.files)
        return Material(
            files=[await text_of(client, file, pause) for file in self.files if not file.is_media],
            messages=[self.quoted] if self.quoted else [],
            subject=self.quoted.text if self.quoted else "",
            caveat=" ".join(map(_, caveats)),
        )


async def text_of(client: discord.Client, file: Attachment, pause: float) -> str:
    check_size(file.name, file.size)
    try:
        data = await with_retries(partial(client.http.get_from_cdn, file.url), pause, attempts=3)
    except PlatformError:
        raise InputError(
            _("I couldn't download {file}. Attach it again.", file=file.name)
        ) from None
    return await read_document(file.name, data)
