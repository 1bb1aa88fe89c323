"""Handles slash commands, autocomplete, buttons, forms and the message menu."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, cast

import discord
from cachetools import LRUCache
from discord.app_commands import Choice

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.incoming import forms, tree
from hearhear.adapters.discord.incoming.attachments import Attachment, Enclosures
from hearhear.adapters.discord.incoming.discussions import Discussion
from hearhear.adapters.discord.incoming.markup import names_in, readable
from hearhear.adapters.discord.incoming.requests import (
    DiscordRequest,
    RequestRunner,
)
from hearhear.adapters.discord.incoming.responder import Responder, acknowledge
from hearhear.adapters.discord.places import invocation_of
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Reply
from hearhear.bot.commands.parameters import joined_fields
from hearhear.bot.platform.scope import Invocation
from hearhear.engine.errors import HearhearError
from hearhear.engine.state.options import MAX_TOPIC
from hearhear.i18n import N_, _, in_language, pgettext
from hearhear.render.markdown import error_text
from hearhear.render.messages import Button

SUGGEST_SECONDS = 2
_MENU_FIELDS = ("topic", "rounds", "context", "style")
OUT_OF_DATE = N_("That is out of date. Run the command again; `/hearhear help` lists them.")


class InteractionHandler:
    def __init__(self, bot: Bot, requests: RequestRunner) -> None:
        self._bot, self._requests = bot, requests
        self._pause = bot.settings.hearhear_retry_seconds
        self._seen: LRUCache[int, bool] = LRUCache(4096)

    async def handle(self, interaction: discord.Interaction) -> None:
        if interaction.id in self._seen:
            return
        self._seen[interaction.id] = True
        with in_language(await self._bot.language_for(_invocation(interaction))):
            await self._route(interaction)

    async def _route(self, interaction: discord.Interaction) -> None:
        data = cast(Mapping[str, Any], interaction.data)
        if interaction.type is discord.InteractionType.autocomplete:
            await self._suggest(interaction, data)
        elif "target_id" in data:
            chosen = self._decide if data["name"] == tree.DECIDE_THIS else self._offer_debate
            await chosen(interaction, data["resolved"]["messages"][data["target_id"]])
        elif "custom_id" in data:
            await self._button_or_form(interaction, data)
        else:
            await self._run(interaction, _slash_request(data))

    async def _run(
        self,
        interaction: discord.Interaction,
        request: DiscordRequest | None,
        form: DiscordRequest | None = None,
    ) -> None:
        """`form` reopens the form that the request came from, should it be refused."""
        answer = Responder(interaction, self._requests.parts, self._pause)
        command = COMMANDS.get(request.command) if request else None
        if request is None or command is None:
            await self._refuse(interaction, _(OUT_OF_DATE))
            return

        async def work() -> Reply | None:
            where = (_invocation(interaction), interaction.channel, interaction.app_permissions)
            reply = await self._requests.run(request, *where)
            if form and reply and reply.refused:
                if form.enclosures != request.enclosures:
                    reply = replace(reply, text=reply.text + " " + _("Attach your files again."))
                return replace(reply, buttons=(self._requests.reopening(form),))
            return reply

        await (answer.publicly(work) if command.public else answer.privately(work))

    async def _button_or_form(
        self, interaction: discord.Interaction, data: Mapping[str, Any]
    ) -> None:
        request = self._requests.from_id(data["custom_id"])
        command = COMMANDS.get(request.command) if request else None
        if request is None or command is None:
            await self._run(interaction, None)
        elif interaction.type is discord.InteractionType.modal_submit:
            typed, files = forms.submitted(data)
            kept = Enclosures(files) if files else request.enclosures
            filled = replace(
                request,
                arguments={**request.arguments, **joined_fields(typed)},
                enclosures=kept,
                names=names_in(*data.get("resolved", {}).get("users", {}).values()),
            )
            await self._run(interaction, filled, replace(request, typed=typed))
        elif names := forms.fields_wanted(command, request.arguments):
            names = list(_MENU_FIELDS) if request.typed.keys() & {"context", "rounds"} else names
            title = pgettext("form title", command.title)
            await self._open(interaction, title, data["custom_id"], request, names)
        else:
            await self._run(interaction, request)

    async def _open(
        self,
        interaction: discord.Interaction,
        title: str,
        id: str,
        request: DiscordRequest,
        names: Sequence[str],
    ) -> None:
        command, by = COMMANDS[request.command], _invocation(interaction)
        try:
            contents = await self._bot.form_contents(command.name, by, request.arguments)
        except HearhearError as error:
            await self._refuse(interaction, error_text(self._bot.services.explain(error)))
            return
        filled = request.typed or contents.values
        form = forms.form(title, id, command, names, filled, contents.choices)
        await acknowledge(partial(interaction.response.send_modal, form))

    async def _refuse(self, interaction: discord.Interaction, text: str) -> None:
        async def refusal() -> Reply:
            return Reply(text, private=True)

        await Responder(interaction, self._requests.parts, self._pause).privately(refusal)

    async def _decide(self, interaction: discord.Interaction, message: Mapping[str, Any]) -> None:
        inside = isinstance(interaction.channel, discord.Thread)
        thread = message["channel_id"] if inside else message.get("thread", {}).get("id")
        discussion = Discussion(_invocation(interaction).place, thread, message)
        await self._run(interaction, DiscordRequest("decide", discussion=discussion))

    async def _offer_debate(
        self, interaction: discord.Interaction, message: Mapping[str, Any]
    ) -> None:
        """A message is seldom a good topic as it stands, so the member sees it in a form first."""
        for forwarded in message.get("message_snapshots", []):
            message = forwarded["message"]
        attached = map(Attachment.from_payload, message.get("attachments", []))
        files = [file for file in attached if not file.is_media]
        text = readable(
            rendering.unsigned(message["content"]),
            names_in(*message.get("mentions", [])),
            interaction.guild,
        )
        filled = {"topic": text}
        if len(text) > MAX_TOPIC or "\n" in text:
            filled = {"topic": rendering.clipped(text.partition("\n")[0], 200), "context": text}
        id = self._requests.shortened(Button("", "debate"), files).id
        request = DiscordRequest("debate", typed=filled)
        await self._open(interaction, pgettext("menu", tree.DEBATE_THIS), id, request, _MENU_FIELDS)

    async def _suggest(self, interaction: discord.Interaction, data: Mapping[str, Any]) -> None:
        options = tree.name_and_options(data)[1]
        focused = next(option for option in options if option.get("focused"))
        found = []
        with suppress(TimeoutError):
            async with asyncio.timeout(SUGGEST_SECONDS):
                found = await self._bot.suggest(
                    focused["name"], _invocation(interaction), str(focused["value"])
                )
        choices = [
            Choice(name=rendering.clipped(choice.label, 100), value=choice.value)
            for choice in found
            if 0 < len(choice.value) <= 100
        ]
        await acknowledge(partial(interaction.response.autocomplete, choices[:25]))


def _slash_request(data: Mapping[str, Any]) -> DiscordRequest:
    name, options = tree.name_and_options(data)
    arguments, resolved = (
        {each["name"]: each["value"] for each in options},
        data.get("resolved", {}),
    )
    mentioned = (resolved.get(kind, {}).values() for kind in ("users", "roles", "channels"))
    attached = [resolved["attachments"][arguments.pop(tree.FILE)]] if tree.FILE in arguments else []
    files = [Attachment.from_payload(each) for each in attached]
    return DiscordRequest(name, arguments, Enclosures(files), names_in(*chain(*mentioned)))


def _invocation(interaction: discord.Interaction) -> Invocation:
    asker = (interaction.user, interaction.permissions)
    return invocation_of(
        interaction.channel,
        interaction.guild_id,
        *asker,
        interaction.id,
        locale=interaction.locale,
        server_locale=interaction.guild_locale,
    )
