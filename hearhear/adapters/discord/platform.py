"""Posts, edits and reads messages on Discord. It uses only REST, so it needs no gateway."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial

import discord
from cachetools import LRUCache

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.faults import Code, translated, with_retries
from hearhear.adapters.discord.invitation import SEND, SEND_IN_THREADS
from hearhear.adapters.discord.places import channel_id, message_link
from hearhear.adapters.discord.senders import BotSender, NoEmbeds, PersonaSender, WebhookGone
from hearhear.adapters.discord.webhooks import Webhooks
from hearhear.bot.platform.chat_platform import (
    Limits,
    MessageGone,
    PlaceGone,
    PlatformError,
    Reaction,
    Rejected,
    TryAgain,
)
from hearhear.bot.platform.scope import Place
from hearhear.engine.values import Persona
from hearhear.i18n import N_, _
from hearhear.render.messages import OutgoingMessage
from hearhear.settings import Settings

logger = logging.getLogger(__name__)

SEARCHED_MESSAGES = 1_000
_NO_THREAD = (Code.NO_PERMISSION, Code.NO_ACCESS, Code.WRONG_KIND_OF_CHANNEL, Code.TOO_MANY_THREADS)


@dataclass
class _EditPace:
    """The debates of one channel share a webhook's rate limit, so they take turns at editing."""

    next_at: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class DiscordPlatform:
    measure = staticmethod(rendering.measure)

    def __init__(
        self,
        client: discord.Client,
        settings: Settings,
        is_new_event: Callable[[str], Awaitable[bool]],
    ) -> None:
        self.limits = Limits(rendering.CHARACTERS, settings.hearhear_discord_edit_seconds)
        self._client = client
        self._settings = settings
        self._is_new_event = is_new_event
        self._webhooks = Webhooks(client)
        self._senders: LRUCache[int, BotSender | PersonaSender] = LRUCache(4096)
        self._edit_paces: LRUCache[str, _EditPace] = LRUCache(4096)

    def link(self, place: Place, message: str | None = None) -> str:
        return message_link(place.scope.workspace, channel_id(place), message)

    async def open_thread(self, place: Place, message: str, title: str) -> Place:
        if place.thread or not place.scope.workspace:
            return place
        with self._calling():
            for name in (rendering.thread_name(title), _(rendering.UNTITLED)):
                try:
                    await self._client.http.start_thread_with_message(
                        place.scope.channel, message, name=name, auto_archive_duration=1440
                    )
                except discord.HTTPException as error:
                    if error.code == Code.NO_PERMISSION:
                        await self._advise(
                            place,
                            N_('Give me "Create Public Threads" here, and debates get threads.'),
                        )
                    if error.code in _NO_THREAD:
                        return place
                    if error.code in (Code.TITLE_BLOCKED, Code.INVALID_FORM):
                        continue
                    if error.code != Code.THREAD_EXISTS:
                        raise
                # A thread takes the id of the message that it starts from.
                return replace(place, thread=message)
        return place

    async def rename_thread(self, place: Place, title: str) -> None:
        async def rename() -> None:
            await self._client.http.edit_channel(channel_id(place), name=title)

        with self._calling():
            await self._unarchiving(place, rename)

    async def post(self, place: Place, message: OutgoingMessage) -> str:
        if not (message.text.strip() or message.files or message.buttons):
            raise Rejected(_("The message is empty."))
        with self._calling():
            id = None
            if message.persona and place.scope.workspace:
                try:
                    id = await self._post_as(message.persona, place, message)
                except WebhookGone:
                    with suppress(WebhookGone):
                        id = await self._post_as(message.persona, place, message)
            return str(id or await self._post_as_bot(place, message))

    async def edit(self, place: Place, id: str, message: OutgoingMessage) -> None:
        await self._wait_to_edit(place)
        with self._calling():
            sender = await self._sender_of(place, int(id))
            await self._unarchiving(place, lambda: sender.edit(int(id), message))

    async def delete(self, place: Place, id: str) -> None:
        async def remove() -> None:
            try:
                await (await self._sender_of(place, int(id))).delete(int(id))
            except WebhookGone:
                # This works only where the bot happens to have Manage Messages.
                await self._bot_sender(place).delete(int(id))

        with suppress(MessageGone), self._calling():
            await self._unarchiving(place, remove)

    async def find(
        self, place: Place, message: OutgoingMessage, after: str | None
    ) -> Sequence[str]:
        signature = rendering.signature(message.mark)
        since = discord.Object(int(after)) if after else None
        found = []
        with self._calling():
            channel = self._channel(place)
            async for each in channel.history(
                limit=SEARCHED_MESSAGES, after=since, oldest_first=False
            ):
                if self._may_be(each, message) and signature in await self._read(place, each):
                    found.append(each.id)
        return [str(id) for id in sorted(found)]

    async def show_working(self, place: Place) -> float:
        with self._calling():
            await self._channel(place).typing()
        return 8

    async def react(self, place: Place, id: str, emoji: str) -> None:
        emoji = rendering.with_variation_selector(emoji)
        with self._calling():
            message = self._channel(place).get_partial_message(int(id))
            await self._unarchiving(place, lambda: message.add_reaction(emoji))

    async def reactions(self, place: Place, id: str) -> Sequence[Reaction]:
        found = []
        with self._calling():
            for each in (await self._channel(place).fetch_message(int(id))).reactions:
                members = {
                    discord.ReactionType.normal: each.count - each.burst_count - each.me,
                    discord.ReactionType.burst: each.burst_count,
                }
                for kind in filter(members.get, members) if isinstance(each.emoji, str) else ():
                    burst = kind is discord.ReactionType.burst
                    found += [
                        rendering.reaction(user.id, str(each.emoji), burst)
                        async for user in each.users(limit=members[kind] + each.me, type=kind)
                        if not user.bot
                    ]
        return found

    async def _post_as(
        self, persona: Persona, place: Place, message: OutgoingMessage
    ) -> int | None:
        channel = int(place.scope.channel)
        webhook = await self._webhooks.current(channel)
        if webhook is None:
            await self._advise(place, self._webhooks.remedy(channel))
            return None
        sender = self._persona_sender(webhook, place)
        if id := await sender.post(message, persona):
            self._senders[id] = sender
        return id

    async def _post_as_bot(self, place: Place, message: OutgoingMessage) -> int:
        sender = self._bot_sender(place)
        if message.card and not self._may_embed(place):
            raise NoEmbeds
        try:
            id = await sender.post(message)
        except discord.Forbidden as error:
            if error.code != Code.NO_PERMISSION:
                raise
            if message.card:
                raise NoEmbeds from None
            if not message.files:
                needed = _((SEND_IN_THREADS if place.thread else SEND).name)
                raise PlaceGone(
                    _('I may no longer post here. Give me "{permission}".', permission=needed)
                ) from None
            await self._advise(
                place, N_('Give me "Attach Files" here, and I can post charts and code.')
            )
            return await self._post_as_bot(place, replace(message, files=()))
        self._senders[id] = sender
        return id

    def _may_embed(self, place: Place) -> bool:
        """True also where it is not known, as in a worker. The post itself then tells."""
        channel = self._client.get_channel(int(place.scope.channel))
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return True
        return channel.permissions_for(channel.guild.me).embed_links

    async def _advise(self, place: Place, remedy: str) -> None:
        """Tell a channel, once, what a moderator could change. A failure is only logged."""
        if not await self._is_new_event(f"advice:{place.scope.key}:{remedy}"):
            return
        advice = OutgoingMessage("-# " + _(remedy))
        # Discord stores one message for one nonce, so this can be repeated blindly.
        send = partial(self._bot_sender(place).post, advice, secrets.token_hex(8))
        try:
            await with_retries(send, self._settings.hearhear_retry_seconds, attempts=3)
        except PlatformError as error:
            logger.warning("%s (in %s): %s", remedy, self.link(place), error)

    async def _sender_of(self, place: Place, id: int) -> BotSender | PersonaSender:
        """Only the one who posted a message may change it."""
        if id not in self._senders:
            message = await self._channel(place).fetch_message(id)
            self._senders[id] = await self._load_sender(place, message)
        return self._senders[id]

    async def _load_sender(
        self, place: Place, message: discord.Message
    ) -> BotSender | PersonaSender:
        if message.webhook_id is None:
            return self._bot_sender(place)
        webhook = await self._webhooks.with_id(int(place.scope.channel), message.webhook_id)
        if webhook is None:
            raise WebhookGone
        return self._persona_sender(webhook, place)

    async def _read(self, place: Place, message: discord.Message) -> str:
        if message.content:
            return message.content
        with suppress(MessageGone), translated():
            sender = await self._load_sender(place, message)
            if isinstance(sender, PersonaSender):
                return await sender.read(message.id)
        return ""

    def _bot_sender(self, place: Place) -> BotSender:
        return BotSender(self._client.http, self._channel(place))

    def _persona_sender(self, webhook: discord.Webhook, place: Place) -> PersonaSender:
        forget = partial(self._webhooks.forget, int(place.scope.channel), webhook)
        return PersonaSender(webhook, channel_id(place), forget)

    async def _wait_to_edit(self, place: Place) -> None:
        pace = self._edit_paces.setdefault(place.scope.channel, _EditPace())
        async with pace.lock:
            await asyncio.sleep(pace.next_at - time.monotonic())
            pace.next_at = time.monotonic() + self._settings.hearhear_discord_edit_seconds

    async def _unarchiving(self, place: Place, call: Callable[[], Awaitable[None]]) -> None:
        """An archived thread takes new messages, but no changes until it is opened again."""
        try:
            await call()
        except discord.HTTPException as error:
            if error.code != Code.ARCHIVED:
                raise
            try:
                await self._client.http.edit_channel(channel_id(place), archived=False)
            except discord.Forbidden:
                raise PlaceGone(_("The thread is locked.")) from None
            await call()

    @contextmanager
    def _calling(self) -> Iterator[None]:
        try:
            with translated():
                yield
        except RuntimeError:
            if not self._client.is_closed():
                raise
            raise TryAgain(_("The connection to Discord is closed.")) from None

    def _channel(self, place: Place) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(channel_id(place))

    def _may_be(self, posted: discord.Message, message: OutgoingMessage) -> bool:
        """Narrows a search, since reading a persona's message takes a call of its own."""
        if posted.webhook_id is None:
            return self._client.user is not None and posted.author.id == self._client.user.id
        if message.persona:
            return posted.author.name in rendering.usernames(message.persona)
        return posted.application_id == self._client.application_id
