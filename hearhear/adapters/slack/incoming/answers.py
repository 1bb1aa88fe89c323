"""Sends a command's reply, privately or to the whole channel."""

import logging
from contextlib import suppress
from dataclasses import replace
from itertools import count

from hearhear.adapters.slack import files
from hearhear.adapters.slack.api import ATTEMPTS, Json
from hearhear.adapters.slack.incoming.request import SlackRequest, place_of
from hearhear.adapters.slack.payloads import payload
from hearhear.adapters.slack.platform import SlackPlatform, seconds_ago
from hearhear.bot.commands.command import Reply
from hearhear.bot.platform.chat_platform import PlaceGone, PlatformError, Rejected, TryAgain
from hearhear.bot.retry import retry
from hearhear.i18n import _
from hearhear.render.messages import File, OutgoingMessage
from hearhear.render.splitting import split

# Our clock and Slack's may differ.
_CLOCK_DRIFT = 600

logger = logging.getLogger(__name__)


async def answer(
    platform: SlackPlatform, request: SlackRequest, reply: Reply, *, public: bool
) -> None:
    if reply.files and not public:
        note = await _send_by_dm(platform, request, reply.files)
        reply = replace(reply, text=f"{reply.text}\n\n{note}", files=(), card=None)
    if reply.card:
        card = OutgoingMessage(
            reply.text, reply.persona, reply.buttons, mark=f"{request.key}/1/1", card=reply.card
        )
        with suppress(Rejected, PlaceGone):  # It then goes as text, by whichever way is open.
            await (_post_once if public else send_private)(platform, request, card)
            return
    texts = split(reply.text, platform.limits.characters, platform.measure) or [_("Done.")]
    parts = [
        OutgoingMessage(text, reply.persona, mark=f"{request.key}/{number}/{len(texts)}")
        for number, text in enumerate(texts, 1)
    ]
    parts[-1] = replace(parts[-1], buttons=reply.buttons, files=reply.files)
    for part in parts:
        await (_send_public if public else send_private)(platform, request, part)
        request = replace(request, replaces=False)


async def send_private(
    platform: SlackPlatform, request: SlackRequest, message: OutgoingMessage
) -> None:
    """A `response_url` reaches conversations that the bot is not in, but no thread."""
    ways = [_respond, _post_ephemeral] if request.response_url else [_post_ephemeral]
    if request.place.thread and not request.replaces:
        ways.reverse()
    try:
        await ways[0](platform, request, message)
    except PlatformError:
        if len(ways) == 1:
            raise
        await ways[1](platform, request, message)


async def _post_ephemeral(
    platform: SlackPlatform, request: SlackRequest, message: OutgoingMessage
) -> None:
    place = request.place
    where: Json = {"channel": place.scope.channel, "thread_ts": place.thread, "user": request.user}
    content = payload(message, signed=True)
    await platform.api.call(request.team, "chat.postEphemeral", **where, **content)


async def _respond(
    platform: SlackPlatform,
    request: SlackRequest,
    message: OutgoingMessage,
    audience: str = "ephemeral",
) -> None:
    how = {"response_type": audience, "replace_original": request.replaces}
    quiet = {"unfurl_links": False, "unfurl_media": False}
    content = payload(message, signed=True) | how | quiet
    await platform.api.fetch("POST", request.response_url or "", json=content)


async def _send_public(
    platform: SlackPlatform, request: SlackRequest, message: OutgoingMessage
) -> None:
    try:
        await _post_once(platform, request, message)
    except PlatformError as error:
        logger.info("An answer could not be posted as usual: %s", error)
        if request.response_url and not request.place.thread:
            await _respond(platform, replace(request, replaces=False), message, "in_channel")
        else:
            await send_private(platform, request, message)


async def _post_once(
    platform: SlackPlatform, request: SlackRequest, message: OutgoingMessage
) -> None:
    """After a failure, looks for the message before it posts again."""
    lately, tries = seconds_ago(_CLOCK_DRIFT), count()

    async def post() -> None:
        if next(tries) == 0 or not await platform.find(request.place, message, lately):
            await platform.post(request.place, message)

    await retry(post, TryAgain, platform.api.settings.hearhear_retry_seconds, attempts=ATTEMPTS)


async def _send_by_dm(
    platform: SlackPlatform, request: SlackRequest, sent: tuple[File, ...]
) -> str:
    """A private message cannot hold a file."""
    api = platform.api
    try:
        opened = await api.call(request.team, "conversations.open", users=request.user)
        direct = place_of(request.team, opened["channel"]["id"])
        await api.attempt(lambda: files.share(api, direct, sent))
    except PlatformError as error:
        return _("I could not send you the file. {reason}", reason=error.args[0])
    return _("The file is in [your DM with me]({link}).", link=platform.link(direct))
