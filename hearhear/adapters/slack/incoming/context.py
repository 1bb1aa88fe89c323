"""Reads messages, threads and their files as a debate's context."""

from collections.abc import Sequence
from dataclasses import dataclass

from hearhear.adapters.slack import files
from hearhear.adapters.slack.api import Json
from hearhear.adapters.slack.incoming.markup import as_typed, unnamed_members, with_plain_mentions
from hearhear.adapters.slack.platform import SlackPlatform
from hearhear.bot.platform.scope import Scope
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import MAX_CONTEXT

_PICTURES_AND_SOUND = ("image/", "video/", "audio/")


@dataclass(frozen=True)
class ContextMessage:
    author: str
    text: str
    attachments: Sequence[str]

    def __str__(self) -> str:
        return "\n".join([f"{self.author}: {self.text}", *self.attachments])


async def typed_text(platform: SlackPlatform, team: str, text: str) -> str:
    names = {id: await platform.directory.name(team, id) for id in unnamed_members(text)}
    return as_typed(text, names)


async def of_files(platform: SlackPlatform, team: str, attached: Sequence[Json]) -> list[str]:
    return [await files.read(platform.api, team, file) for file in attached]


async def of_messages(
    platform: SlackPlatform,
    scope: Scope,
    thread: str,
    only: str | None = None,
    until: str | None = None,
) -> list[ContextMessage]:
    """The one message `only` of a thread, or else all that came before `until`."""
    team, size, passages = scope.workspace, 0, []
    query = {"channel": scope.channel, "ts": thread, "oldest": only, "latest": only}
    async for posted in platform.api.pages(team, "conversations.replies", inclusive=True, **query):
        if posted["ts"] == until:
            break
        if only not in (None, posted["ts"]):
            continue
        passages.append(message := await _context_message(platform, team, posted))
        if (size := size + len(str(message))) > MAX_CONTEXT:
            raise InputError(
                f"That is over the limit of {MAX_CONTEXT:,} characters for context. "
                "Debate one shorter message instead."
            )
    if not passages:
        raise InputError("That message has been deleted.")
    return passages


async def _context_message(platform: SlackPlatform, team: str, posted: Json) -> ContextMessage:
    author = posted.get("username") or await platform.directory.name(team, posted.get("user", ""))
    attachments = [
        await _attachment(platform, team, file)
        for file in posted.get("files", ())
        if not file.get("mimetype", "").startswith(_PICTURES_AND_SOUND)
    ]
    text = await typed_text(platform, team, posted.get("text", ""))
    return ContextMessage(author, with_plain_mentions(text), attachments)


async def _attachment(platform: SlackPlatform, team: str, file: Json) -> str:
    """Nobody chose this file as context, so one that cannot be read stops nothing."""
    try:
        return await files.read(platform.api, team, file)
    except InputError as error:
        return f"(An attachment is left out: {error})"
