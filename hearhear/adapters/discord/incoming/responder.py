"""Acknowledges an interaction in time, then answers it in public or in private."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import partial

import discord
from discord.http import Route, handle_message_parameters

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.faults import Code, with_retries
from hearhear.bot.commands.command import Reply
from hearhear.bot.platform.chat_platform import Rejected
from hearhear.render.messages import OutgoingMessage

WAIT_FOR_ERROR_SECONDS = 0.25
"""Who sees an answer is fixed when the command is acknowledged, and most errors come at once."""
ACKNOWLEDGE_AGAIN_SECONDS = 0.05


async def acknowledge(call: Callable[[], Awaitable[object]]) -> None:
    async def attempt() -> None:
        try:
            await call()
        except discord.HTTPException as error:
            if error.code != Code.ALREADY_ACKNOWLEDGED:
                raise

    await with_retries(attempt, ACKNOWLEDGE_AGAIN_SECONDS)


class Responder:
    def __init__(
        self,
        interaction: discord.Interaction,
        to_parts: Callable[[Reply], list[OutgoingMessage]],
        pause: float,
    ) -> None:
        self._interaction, self._to_parts, self._pause = interaction, to_parts, pause

    async def privately(self, work: Callable[[], Coroutine[None, None, Reply | None]]) -> None:
        """Acknowledges first, so that a command that Discord reported as failed never runs."""
        await self._defer(private=True)
        if reply := await work():
            await self._send(reply, private=True)

    async def publicly(self, work: Callable[[], Coroutine[None, None, Reply | None]]) -> None:
        """Answers for all to see, unless the reply is private, as an error is."""
        task = asyncio.create_task(work())
        try:
            await asyncio.wait([task], timeout=WAIT_FOR_ERROR_SECONDS)
            if task.done() and task.result() is None:
                return
            private = task.done() and getattr(task.result(), "private", False)
            await self._defer(private=private)
            reply = await task
        finally:
            task.cancel()
        if reply and reply.private and not private:
            await self._switch_to_private(reply)
        elif reply:
            await self._send(reply, private=private)

    async def _defer(self, *, private: bool) -> None:
        await acknowledge(
            partial(self._interaction.response.defer, ephemeral=private, thinking=True)
        )

    async def _send(self, reply: Reply, *, private: bool) -> None:
        try:
            for number, part in enumerate(self._to_parts(reply)):
                await with_retries(partial(self._show, part, number == 0, private), self._pause)
        except Rejected:
            if not reply.card:
                raise
            await self._send(replace(reply, card=None), private=private)

    async def _show(self, part: OutgoingMessage, first: bool, private: bool) -> None:
        try:
            await (self._edit(part) if first else self._follow_up(part, private))
        except discord.HTTPException as error:
            # A slow model can outlast the fifteen minutes for which the token works.
            channel, expired = self._interaction.channel, error.code == Code.BAD_WEBHOOK_TOKEN
            if private or not expired or not isinstance(channel, discord.abc.Messageable):
                raise
            await channel.send(**rendering.send_arguments(part))

    async def _switch_to_private(self, reply: Reply) -> None:
        # While "thinking…" shows, a follow-up takes its place, and is as public as it was.
        await with_retries(partial(self._edit, OutgoingMessage("-# 🔒")), self._pause)
        for part in self._to_parts(reply):
            await with_retries(partial(self._follow_up, part, True), self._pause)
        await with_retries(self._interaction.delete_original_response, self._pause)

    async def _edit(self, part: OutgoingMessage) -> None:
        """`edit_original_response` has no way to switch link previews off."""
        route = Route(
            "PATCH",
            "/webhooks/{webhook_id}/{webhook_token}/messages/@original",
            webhook_id=self._interaction.application_id,
            webhook_token=self._interaction.token,
        )
        request = self._interaction.client.http.request
        with handle_message_parameters(
            rendering.visible_text(part),
            embeds=rendering.embeds_of(part),
            view=rendering.view(part.buttons),
            attachments=rendering.uploads(part.files),
            allowed_mentions=rendering.mentions(),
            flags=discord.MessageFlags(suppress_embeds=not part.card),
        ) as body:
            if body.files:
                await request(route, files=body.files, form=body.multipart)
            else:
                await request(route, json=body.payload)

    async def _follow_up(self, part: OutgoingMessage, private: bool) -> None:
        await self._interaction.followup.send(**rendering.send_arguments(part), ephemeral=private)
