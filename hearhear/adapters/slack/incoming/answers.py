"""Getting a command's reply to the member who asked, or to everyone there."""

import asyncio
import logging
from dataclasses import replace

from hearhear.adapters.slack import files
from hearhear.adapters.slack.api import ATTEMPTS, Json
from hearhear.adapters.slack.incoming.request import SlackRequest, place_of
from hearhear.adapters.slack.payloads import payload
from hearhear.adapters.slack.platform import SlackPlatform, seconds_ago
from hearhear.bot.commands.command import Reply
from hearhear.bot.platform.chat_platform import PlatformError, TryAgain
from hearhear.render.messages import File, OutgoingMessage
from hearhear.render.splitting import split

# Our clock and Slack's may differ.
_CLOCK_DRIFT = 600

logger = logging.getLogger(__name__)


async def answer(
    surface: SlackPlatform, request: SlackRequest, reply: Reply, *, public: bool
) -> None:
    if reply.files and not public:
        note = await _send_by_dm(surface, request, reply.files)
        reply = replace(reply, text=f"{reply.text}\n\n{note}", files=())
    texts = split(reply.text, surface.limits.characters, surface.measure) or ["Done."]
    parts = [
        OutgoingMessage(text, reply.persona, mark=f"{request.key}/{number}/{len(texts)}")
        for number, text in enumerate(texts, 1)
    ]
    parts[-1] = replace(parts[-1], buttons=reply.buttons, files=reply.files)
    for part in parts:
        await (_announce if public else whisper)(surface, request, part)
        request = replace(request, replaces=False)


async def whisper(surface: SlackPlatform, request: SlackRequest, message: OutgoingMessage) -> None:
    """A reply address reaches conversations that the bot is not in, but no thread."""
    ways = [_respond, _post_ephemeral] if request.response_url else [_post_ephemeral]
    if request.place.thread and not request.replaces:
        ways.reverse()
    try:
        await ways[0](surface, request, message)
    except PlatformError:
        if len(ways) == 1:
            raise
        await ways[1](surface, request, message)


async def _post_ephemeral(
    surface: SlackPlatform, request: SlackRequest, message: OutgoingMessage
) -> None:
    place = request.place
    where: Json = {"channel": place.scope.channel, "thread_ts": place.thread, "user": request.user}
    content = payload(message, signed=True)
    await surface.api.call(request.team, "chat.postEphemeral", **where, **content)


async def _respond(
    surface: SlackPlatform,
    request: SlackRequest,
    message: OutgoingMessage,
    audience: str = "ephemeral",
) -> None:
    how = {"response_type": audience, "replace_original": request.replaces}
    quiet = {"unfurl_links": False, "unfurl_media": False}
    content = payload(message, signed=True) | how | quiet
    await surface.api.fetch("POST", request.response_url or "", json=content)


async def _announce(
    surface: SlackPlatform, request: SlackRequest, message: OutgoingMessage
) -> None:
    try:
        await _post_once(surface, request, message)
    except PlatformError as error:
        logger.info("An answer could not be posted as usual: %s", error)
        if request.response_url and not request.place.thread:
            await _respond(surface, replace(request, replaces=False), message, "in_channel")
        else:
            await whisper(surface, request, message)


async def _post_once(
    surface: SlackPlatform, request: SlackRequest, message: OutgoingMessage
) -> None:
    lately = seconds_ago(_CLOCK_DRIFT)
    for tries in range(1, ATTEMPTS + 1):
        try:
            if tries == 1 or not await surface.find(request.place, message, lately):
                await surface.post(request.place, message)
            return
        except TryAgain as error:
            if tries == ATTEMPTS:
                raise
            await asyncio.sleep(surface.api.pause(error, tries))


async def _send_by_dm(surface: SlackPlatform, request: SlackRequest, sent: tuple[File, ...]) -> str:
    """A private message cannot hold a file."""
    api = surface.api
    try:
        opened = await api.call(request.team, "conversations.open", users=request.user)
        direct = place_of(request.team, opened["channel"]["id"])
        await api.attempt(lambda: files.share(api, direct, sent))
    except PlatformError as error:
        return f"I could not send you the file. {error}"
    return f"The file is in [your DM with me]({surface.link(direct)})."
