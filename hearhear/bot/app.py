"""The application that every adapter talks to."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Choice, CommandContext, FormContents, Reply
from hearhear.bot.commands.fields import THIS
from hearhear.bot.commands.parser import parse_mention, refuse_if_ambiguous
from hearhear.bot.commands.suggestions import form_choices, suggest
from hearhear.bot.commands.validation import validated
from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.debates.debate_log import HALTED
from hearhear.bot.debates.lookup import floor_of, locate, reads_chat
from hearhear.bot.debates.open_debates import POLL_SECONDS
from hearhear.bot.debates.previews import SpeechPreview
from hearhear.bot.platform.chat_platform import ChatPlatform, Reaction
from hearhear.bot.platform.scope import Invocation, Place
from hearhear.bot.running.dispatch import Dispatcher
from hearhear.bot.scheduling.attendance import note_command, note_reaction
from hearhear.bot.services import Services
from hearhear.bot.starting.start import adopt, start_debate
from hearhear.bot.store.sql.database import StoreError
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import HearhearError, InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.state.log import Entry, Log, Resumption
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import Plan
from hearhear.i18n import _, current_locale, in_language
from hearhear.render.markdown import error_text

_EXPIRY_SECONDS = 3600


class Bot:
    def __init__(self, services: Services, dispatcher: Dispatcher) -> None:
        self.services, self.dispatcher = services, dispatcher
        self.settings, self.store = services.settings, services.store
        self.models = services.models

    @property
    def catalog(self) -> Catalog:
        return self.services.catalog

    def add_format(self, file: Path) -> str:
        """Offer the format in that file too. Returns its name."""
        catalog, name = self.catalog.with_file(file)
        self.services = replace(self.services, catalog=catalog)
        return name

    async def run(self, name: str, invocation: Invocation, arguments: Mapping[str, Any]) -> Reply:
        """Raises `HearhearError`."""
        command = COMMANDS.get(name)
        if command is None:
            raise InputError(_('There is no command "{name}". `help` lists them.', name=name[:40]))
        given = {key: value for key, value in arguments.items() if value is not None}
        if invocation.material and not command.reads_material:
            raise InputError(
                _("`{command}` reads no files. Send it again without one.", command=name)
            )
        if invocation.material:
            given.setdefault(command.parameters[0].name, THIS)
        self.services.activity["commands", name] += 1
        if invocation.scope.is_chat:
            self.services.background.start(note_command(self.store.database, invocation.scope))
        with in_language(await self.language_for(invocation, public=command.public)):
            checked = validated(command.arguments, given)
            return await command.handler(self._context(invocation), checked)

    async def language_for(self, invocation: Invocation, *, public: bool = False) -> str | None:
        """A private answer is in the member's language, a public one in the channel's or server's.

        A terminal or a web page has one reader, whose language its adapter has set.
        """
        if not invocation.scope.is_chat:
            return current_locale()
        if invocation.language and not public:
            return invocation.language
        with suppress(StoreError):
            if language := (await ChannelSettings.of(self.store, invocation)).language:
                return language
        return invocation.server_language or (invocation.language if invocation.direct else None)

    async def answer(
        self, name: str, invocation: Invocation, arguments: Mapping[str, Any]
    ) -> Reply:
        """As `run`, but a failure is a private reply."""
        try:
            return await self.run(name, invocation, arguments)
        except Exception as error:
            with in_language(await self.language_for(invocation)):
                return Reply(error_text(self.services.explain(error)), private=True, refused=True)

    async def parse_mention(
        self, place: Place, member: str, text: str
    ) -> tuple[str, dict[str, str]]:
        """While the floor is the member's, all but a bare or a `/` command is their speech."""
        line = text.strip()
        word = line.lower().partition(" ")[0]
        if not (line.startswith("/") or line.lower() in COMMANDS or word == "speak"):
            with suppress(StoreError):
                if id := await floor_of(self.store.archive, place, member):
                    refuse_if_ambiguous(line)
                    return "speak", {"id": id} | ({"text": line} if line else {})
        return parse_mention(text)

    async def suggest(self, parameter: str, invocation: Invocation, typed: str) -> list[Choice]:
        try:
            with in_language(await self.language_for(invocation)):
                return await suggest(self._context(invocation), parameter, typed)
        except HearhearError:
            return []

    async def form_contents(
        self, name: str, invocation: Invocation, given: Mapping[str, str]
    ) -> FormContents:
        """Raises `HearhearError` where filling the form in would be in vain."""
        if prefill := COMMANDS[name].prefill:
            return await prefill(self._context(invocation), given)
        return FormContents(choices=form_choices(self.catalog))

    async def start_debate(
        self, invocation: Invocation, options: Options, catalog: Catalog | None = None
    ) -> DebateState:
        return await start_debate(self.services, self.dispatcher, invocation, options, catalog)

    async def adopt(self, invocation: Invocation, plan: Plan, log: Log) -> DebateState:
        return await adopt(self.services, self.dispatcher, invocation, plan, log)

    async def find(self, place: Place, id: str | None = None) -> DebateState:
        include_chat = reads_chat(self.settings, place.scope)
        record = await locate(self.store.archive, place, id, include_chat=include_chat)
        return record.debate(await self.services.voting.count(record))

    async def resume(self, id: str) -> None:
        """Go on with a debate, whether it was halted or its owner died."""
        log = await self.services.open_debates.require(id)
        await log.add(lambda now: Resumption() if now.status in HALTED else None)
        await self.dispatcher.wake(log)

    async def follow(self, id: str, after: int = 0) -> AsyncIterator[Entry | SpeechPreview]:
        """The running order from position `after`, until the debate ends or is halted."""
        log = await self.services.open_debates.require(id)
        async for event in log.follow(after):
            yield event

    async def delivered(self, id: str) -> None:
        """Wait until all of the debate has been posted, if this process can post them."""
        log = await self.services.open_debates.require(id)
        while log.now.record.scope.platform in self.services.platforms.names:
            state = await self.store.ownership.of(id)
            if state is None or state.delivered >= state.length:
                return
            await asyncio.sleep(POLL_SECONDS / 4)

    def attach(self, name: str, platform: ChatPlatform) -> None:
        self.services.platforms.attach(name, platform)

    async def is_new_event(self, key: str) -> bool:
        """False for an event that a platform has delivered before."""
        try:
            return await self.store.seen_events.first(key)
        except StoreError:
            return True  # The member is then told of the fault, instead of getting no answer.

    async def reacted(
        self, platform: str, channel: str, message_id: str, reaction: Reaction, added: bool
    ) -> None:
        with suppress(StoreError):  # The next recount makes up for it.
            await self.services.voting.reacted(platform, channel, message_id, reaction, added)
        if added:
            await note_reaction(self.store.database, platform, channel, message_id)

    async def recount(self, platform: str, message: str | None = None) -> None:
        """Catch up with reactions to one message, or in the background to all recent ones."""
        if message:
            await self.services.voting.recount_message(platform, message)
        else:
            self.services.background.start(self.services.voting.recount_recent(platform))

    def set_connected(self, platform: str, connected: bool) -> None:
        """Whether members can reach the bot. Time in which they cannot is not held against them."""
        self.services.platforms.set_connected(platform, connected)

    async def keep_running(self) -> None:
        from hearhear.bot.scheduling.scheduler import Scheduler
        from hearhear.bot.tournaments.watching import TournamentWatcher

        with self.metrics():
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self.dispatcher.keep_running())
                tasks.create_task(TournamentWatcher(self.services, self.dispatcher).keep_running())
                if not self.settings.uses_postgres:
                    tasks.create_task(Scheduler(self.services, self.dispatcher).keep_running())
                while True:
                    with suppress(StoreError):
                        await self.store.erasure.expire(self.settings.hearhear_retention_days)
                    await asyncio.sleep(_EXPIRY_SECONDS)

    def metrics(self) -> AbstractContextManager[None]:
        host, port = self.settings.hearhear_metrics_host, self.settings.hearhear_metrics_port
        if port is None:
            return nullcontext()
        try:
            from hearhear.bot.metrics import serve_metrics
        except ImportError as error:
            raise InputError("HEARHEAR_METRICS_PORT needs the `postgres` extra.") from error
        return serve_metrics(self.services.activity, host, port)

    async def aclose(self) -> None:
        await self.services.open_debates.aclose()
        await self.services.background.aclose()
        await self.dispatcher.aclose()

    def _context(self, invocation: Invocation) -> CommandContext:
        return CommandContext(self.services, self.dispatcher, invocation, COMMANDS)
