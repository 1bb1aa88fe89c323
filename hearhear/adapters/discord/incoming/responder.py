"""Answering an interaction: in time, and for the right eyes."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any

import discord
from discord.http import Route, handle_message_parameters

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.faults import Code, persist
from hearhear.bot.commands.command import Reply
from hearhear.render.messages import File

HEAD_START_SECONDS = 0.25
"""Who sees an answer is fixed when the command is acknowledged, and most errors come at once."""
ACKNOWLEDGE_AGAIN_SECONDS = 0.05


@dataclass(frozen=True)
class Part:
    """One message of an answer."""

    text: str
    buttons: tuple[tuple[str, str], ...] = ()
    """Labels and ids."""
    files: tuple[File, ...] = ()


async def send_part(channel: discord.abc.Messageable, part: Part, **options: Any) -> None:
    await channel.send(
        part.text,
        view=rendering.view_of(part.buttons),
        files=rendering.uploads(part.files),
        suppress_embeds=True,
        **options,
    )


async def acknowledge(call: Callable[[], Awaitable[object]]) -> None:
    async def attempt() -> None:
        try:
            await call()
        except discord.HTTPException as error:
            if error.code != Code.ALREADY_ACKNOWLEDGED:
                raise

    await persist(attempt, ACKNOWLEDGE_AGAIN_SECONDS)


class Responder:
    def __init__(
        self,
        interaction: discord.Interaction,
        to_parts: Callable[[Reply], list[Part]],
        pause: float,
    ) -> None:
        self._interaction, self._to_parts, self._pause = interaction, to_parts, pause

    async def privately(self, work: Callable[[], Coroutine[None, None, Reply | None]]) -> None:
        """Nothing is done for a member who has been told that the command failed."""
        await self._defer(private=True)
        if reply := await work():
            await self._fill(reply, private=True)

    async def publicly(self, work: Callable[[], Coroutine[None, None, Reply | None]]) -> None:
        """Unless the reply turns out to be private, as an error is."""
        task = asyncio.create_task(work())
        try:
            await asyncio.wait([task], timeout=HEAD_START_SECONDS)
            if task.done() and task.result() is None:
                return
            private = task.done() and getattr(task.result(), "private", False)
            await self._defer(private=private)
            reply = await task
        finally:
            task.cancel()
        if reply and reply.private and not private:
            await self._withdraw(reply)
        elif reply:
            await self._fill(reply, private=private)

    async def _defer(self, *, private: bool) -> None:
        await acknowledge(
            partial(self._interaction.response.defer, ephemeral=private, thinking=True)
        )

    async def _fill(self, reply: Reply, *, private: bool) -> None:
        for number, part in enumerate(self._to_parts(reply)):
            await persist(partial(self._show, part, number == 0, private), self._pause)

    async def _show(self, part: Part, first: bool, private: bool) -> None:
        try:
            await (self._edit(part) if first else self._follow_up(part, private))
        except discord.HTTPException as error:
            # A slow model can outlast the fifteen minutes for which the token works.
            channel, expired = self._interaction.channel, error.code == Code.BAD_WEBHOOK_TOKEN
            if private or not expired or not isinstance(channel, discord.abc.Messageable):
                raise
            await send_part(channel, part)

    async def _withdraw(self, reply: Reply) -> None:
        # While "thinking…" stands, a follow-up takes its place, and is as public as it was.
        await persist(partial(self._edit, Part("-# Answered privately.")), self._pause)
        for part in self._to_parts(reply):
            await persist(partial(self._follow_up, part, True), self._pause)
        await persist(self._interaction.delete_original_response, self._pause)

    async def _edit(self, part: Part) -> None:
        """`edit_original_response` has no way to switch link previews off."""
        route = Route(
            "PATCH",
            "/webhooks/{webhook_id}/{webhook_token}/messages/@original",
            webhook_id=self._interaction.application_id,
            webhook_token=self._interaction.token,
        )
        request = self._interaction.client.http.request
        with handle_message_parameters(
            part.text,
            view=rendering.view_of(part.buttons),
            attachments=rendering.uploads(part.files),
            allowed_mentions=rendering.mentions(),
            flags=discord.MessageFlags(suppress_embeds=True),
        ) as body:
            if body.files:
                await request(route, files=body.files, form=body.multipart)
            else:
                await request(route, json=body.payload)

    async def _follow_up(self, part: Part, private: bool) -> None:
        await self._interaction.followup.send(
            part.text,
            view=rendering.view_of(part.buttons),
            files=rendering.uploads(part.files),
            allowed_mentions=rendering.mentions(),
            suppress_embeds=True,
            ephemeral=private,
        )
