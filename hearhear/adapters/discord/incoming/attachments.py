"""Downloads the files that members attach, and adds their text to a debate's context."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import discord

from hearhear.adapters.discord.faults import with_retries
from hearhear.bot.platform.chat_platform import PlatformError
from hearhear.engine.errors import InputError
from hearhear.transcripts.documents import check_size, read_document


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


async def with_files(
    client: discord.Client, arguments: Mapping[str, Any], files: Sequence[Attachment], pause: float
) -> dict[str, Any]:
    """The arguments, with the files' text after any `context` that they have."""
    if not files:
        return dict(arguments)
    texts = [arguments.get("context", "")]
    for file in files:
        check_size(file.name, file.size)
        try:
            data = await with_retries(
                partial(client.http.get_from_cdn, file.url), pause, attempts=3
            )
        except PlatformError:
            raise InputError(f"I couldn't download {file.name}. Attach it again.") from None
        texts.append(await read_document(file.name, data))
    return {**arguments, "context": "\n\n".join(filter(None, texts))}
