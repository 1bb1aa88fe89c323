"""The application that every adapter talks to."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from decimal import Decimal
from typing import Any

from hearhear.bot.background import Background
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Choice, NotFound, Reply
from hearhear.bot.commands.suggestions import suggest
from hearhear.bot.commands.validation import validated
from hearhear.bot.debates.budget import Budget
from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.debates.debate_log import (
    HALTED,
    POLL_SECONDS,
    DebateLog,
    OpenDebates,
    SpeechPreview,
)
from hearhear.bot.debates.lookup import NO_SUCH_DEBATE, locate
from hearhear.bot.debates.voting import Voting
from hearhear.bot.platform.chat_platform import ChatPlatform, Reaction
from hearhear.bot.platform.registry import PlatformRegistry
from hearhear.bot.platform.scope import Invocation, Place, Scope
from hearhear.bot.running.dispatch import Dispatcher, InProcess
from hearhear.bot.starting import rules
from hearhear.bot.store import Store
from hearhear.bot.store.sql.database import StoreError
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import HearhearError, InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.ports import Caller, Models, Search
from hearhear.engine.state.log import Entry, Log, Resumption
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import Plan
from hearhear.engine.values import Usage
from hearhear.render.markdown import error_text
from hearhear.settings import Settings

_EXPIRY_SECONDS = 3600
logger = logging.getLogger(__name__)


class Bot:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        models: Models,
        search: Search | None,
        price: Callable[[str, Usage], Decimal | None],
    ) -> None:
        self.settings, self.store, self.models, self.search = settings, store, models, search
        self.price = price
        self.catalog = Catalog(settings.hearhear_prompts)
        self.surfaces = PlatformRegistry()
        self.voting = Voting(store, self.surfaces)
        self.lives = OpenDebates(store)
        self.background = Background()
        self.dispatcher: Dispatcher = InProcess(self)
        self.activity: Counter[tuple[str, str]] = Counter()
        """What this process has done, by metric and label."""

    async def run(self, name: str, invocation: Invocation, arguments: Mapping[str, Any]) -> Reply:
        """Raises `HearhearError`."""
        command = COMMANDS.get(name)
        if command is None:
            raise InputError(f'There is no command "{name[:40]}". `help` lists them.')
        given = {key: value for key, value in arguments.items() if value is not None}
        self.activity["commands", name] += 1
        return await command.handler(self, invocation, validated(command.arguments, given))

    async def answer(
        self, name: str, invocation: Invocation, arguments: Mapping[str, Any]
    ) -> Reply:
        """As `run`, but a failure is a private reply."""
        try:
            return await self.run(name, invocation, arguments)
        except Exception as error:
            return Reply(error_text(self.explain(error)), private=True)

    def explain(self, error: Exception) -> str:
        if isinstance(error, HearhearError):
            return self.models.redact(str(error))
        logger.error("An unexpected fault", exc_info=error)
        return "Something went wrong in hearhear itself. The operator's log has the details."

    async def suggest(
        self, command: str, parameter: str, invocation: Invocation, typed: str
    ) -> list[Choice]:
        try:
            return await suggest(self, parameter, invocation, typed)
        except HearhearError:
            return []

    def caller(self, scope: Scope) -> Caller:
        return self.models.caller(scope.payer, Budget(self, scope))

    async def start_debate(
        self, invocation: Invocation, options: Options, catalog: Catalog | None = None
    ) -> DebateState:
        """Everything that can be refused is refused before the debate is stored."""
        from hearhear.engine.planning.planner import make_plan

        if earlier := await rules.repeated(self, invocation):
            return earlier.debate()
        scope, catalog = invocation.scope, catalog or self.catalog
        channel = await ChannelSettings.of(self.store, invocation)
        options = rules.with_defaults(self, scope, channel, options, catalog)
        rules.check(self, invocation, channel, options)
        await rules.require_tokens(self, scope, options)
        plan = await make_plan(options, catalog, self.caller(scope))
        seats = {seat.id for seat in plan.seats if not seat.human}
        names = {seat: name for seat, name in channel.names.items() if seat in seats}
        if names and not options.generate_names:
            options = options.model_copy(update={"names": names | options.names})
            plan = await make_plan(options, catalog, self.caller(scope))
        return await self.adopt(invocation, plan, pace=channel.pace)

    async def adopt(
        self, invocation: Invocation, plan: Plan, log: Log = (), pace: float = 0
    ) -> DebateState:
        """Store a debate that is planned, or partly held, and run the rest."""
        record = await rules.admit(self, invocation, plan, log, pace)
        logger.info("Debate %s (%s) starts in %s", record.id, plan.format, record.scope.key)
        await self.dispatcher.wake(self.lives.hold(record))
        return record.debate()

    async def find(self, place: Place, id: str | None = None) -> DebateState:
        record = await locate(self, place, id, reading=True)
        return record.debate(await self.voting.count(record))

    async def live(self, id: str) -> DebateLog:
        live = await self.lives.open(id)
        if live is None:
            raise NotFound(NO_SUCH_DEBATE, "id")
        return live

    async def resume(self, id: str) -> None:
        """Go on with a debate, whether it was halted or its owner died."""
        live = await self.live(id)
        await live.add(lambda now: Resumption() if now.status in HALTED else None)
        await self.dispatcher.wake(live)

    async def follow(self, id: str, after: int = 0) -> AsyncIterator[Entry | SpeechPreview]:
        """The running order from position `after`, until the debate ends or is halted."""
        live = await self.live(id)
        async for event in live.follow(after):
            yield event

    async def delivered(self, id: str) -> None:
        """Wait until the debate's posts stand, if this process can post them."""
        live = await self.live(id)
        while live.now.record.scope.platform in self.surfaces.names:
            progress = await self.store.ownership.of(id)
            if progress is None or progress.delivered >= progress.length:
                return
            await asyncio.sleep(POLL_SECONDS / 4)

    def attach(self, platform: str, surface: ChatPlatform) -> None:
        self.surfaces.attach(platform, surface)

    async def first_sight(self, key: str) -> bool:
        try:
            return await self.store.sightings.first(key)
        except StoreError:
            return True  # The member is then told of the fault, instead of hearing nothing.

    async def reacted(
        self, platform: str, channel: str, message_id: str, reaction: Reaction, added: bool
    ) -> None:
        with suppress(StoreError):  # The next recount makes up for it.
            await self.voting.reacted(platform, channel, message_id, reaction, added)

    async def recount(self, platform: str, message: str | None = None) -> None:
        """Catch up with reactions to one message, or in the background to all recent ones."""
        if message:
            await self.voting.recount_message(platform, message)
        else:
            self.background.start(self.voting.recount_recent(platform))

    async def keep_running(self) -> None:
        with self.metrics():
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self.dispatcher.keep_running())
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
        return serve_metrics(self.activity, host, port)

    async def aclose(self) -> None:
        await self.lives.aclose()
        await self.background.aclose()
        await self.dispatcher.aclose()
