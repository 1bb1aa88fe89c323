"""Starts each schedule's debate at its time, once.

A process claims a due schedule for a minute, starts the debate under a key made of its time, and
then moves the schedule on. If it dies in between, another repeats the steps and finds the debate.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.platform.chat_platform import PlaceGone, Rejected, TryAgain
from hearhear.bot.platform.scope import Invocation, Member, Place, Scope
from hearhear.bot.running.dispatch import SWEEP_SECONDS, Dispatcher
from hearhear.bot.scheduling import cards
from hearhear.bot.scheduling.attendance import is_deserted
from hearhear.bot.scheduling.proposal import propose
from hearhear.bot.scheduling.schedules import Schedule, Schedules
from hearhear.bot.scheduling.suggestions import Suggestions, removal
from hearhear.bot.services import Services
from hearhear.bot.starting.rules import repeated
from hearhear.bot.starting.start import start_debate
from hearhear.bot.store.debates import HOUR
from hearhear.bot.store.sql.database import StoreError
from hearhear.engine.state.options import Options
from hearhear.i18n import ENGLISH, N_, in_language
from hearhear.render.messages import HeadlineExtras, OutgoingMessage

# In seconds, where the channel has set none of its own.
PACE, FLOOR, VOTING_WINDOW = 30, 120, 120
_PAUSES_IN_A_CLAIM = 60
"""In units of `HEARHEAR_RETRY_SECONDS`, and so a minute."""
logger = logging.getLogger(__name__)


class Scheduler:
    def __init__(
        self, services: Services, dispatcher: Dispatcher, clock: Callable[[], float] = time.time
    ) -> None:
        self._services, self._dispatcher, self._clock = services, dispatcher, clock
        self._schedules = Schedules(services.store.database)
        self._busy: set[Scope] = set()

    async def keep_running(self) -> None:
        """For SQLite. With PostgreSQL, a worker makes a job of each claim."""
        while True:
            with suppress(StoreError):
                for scope in await self.claim_due():
                    self._services.background.start(self.run(scope))
            await asyncio.sleep(SWEEP_SECONDS)

    async def claim_due(self) -> list[Scope]:
        """Only on platforms that this process can post to."""
        services, now = self._services, self._clock()
        until = now + _PAUSES_IN_A_CLAIM * services.settings.hearhear_retry_seconds
        return await self._schedules.claim_due(list(services.platforms.names), now, until)

    async def run(self, scope: Scope) -> None:
        """Deal with the schedule's earliest time, if that has come. Safe to repeat."""
        if scope in self._busy:
            return
        self._busy.add(scope)
        try:
            schedule = await self._schedules.get(scope)
            if schedule and schedule.due_at is not None and schedule.due_at <= self._clock():
                channel = await ChannelSettings.of(self._services.store, _invocation(schedule))
                with in_language(channel.language, schedule.settings.server_language):
                    await self._run(schedule, schedule.due_at)
        except (StoreError, TryAgain) as error:
            logger.warning("The schedule of %s has to wait. %s", scope.key, error)
        finally:
            self._busy.discard(scope)

    async def _run(self, schedule: Schedule, due_at: float) -> None:
        scope, advance = schedule.scope, self._schedules.advance
        too_late = self._clock() - HOUR
        following = schedule.settings.timetable.next_after(max(due_at, too_late))
        if started := await repeated(self._services, _invocation(schedule)):
            await advance(
                schedule, following, removal(scope, started.plan.options.topic), announced=True
            )
        elif due_at <= too_late:
            logger.warning("A debate scheduled in %s is skipped: it is an hour late.", scope.key)
            await advance(schedule, following)
        elif await is_deserted(self._services, schedule):
            await self._say(schedule, cards.deserted())
            await advance(schedule, None)
        else:
            topic = await self._start_or_explain(schedule, following)
            await advance(schedule, following, removal(scope, topic), announced=True)

    async def _start_or_explain(self, schedule: Schedule, following: float | None) -> str:
        """Returns the debate's topic, which is empty if none was started."""
        try:
            return await self._start(schedule)
        except StoreError:
            raise
        except Exception as error:
            await self._say(schedule, cards.skipped(self._services.explain(error), following))
            return ""

    async def _start(self, schedule: Schedule) -> str:
        services, scope, settings = self._services, schedule.scope, schedule.settings
        channel = await ChannelSettings.of(services.store, _invocation(schedule))
        ranked = await Suggestions(services.store.database).ranked(scope, channel)
        suggested = ranked[0].topic if ranked else None
        options = Options(
            topic=suggested or await propose(services, scope, channel, settings),
            floor=channel.floor or FLOOR,
            voting_window=channel.voting_window or VOTING_WINDOW,
        )
        if settings.format:
            options = options.model_copy(update={"format": settings.format})
        current = await self._schedules.get(scope)
        if current is None or current.due_at != schedule.due_at:
            return ""  # It was paused, changed or cleared while the model thought.
        invocation = _invocation(schedule, suggested=bool(suggested))
        await start_debate(
            services, self._dispatcher, invocation, options, least_pace=channel.pace or PACE
        )
        return options.topic

    async def _say(self, schedule: Schedule, notice: OutgoingMessage) -> None:
        """Looks for the notice first, since an earlier attempt may have posted it."""
        place = Place(schedule.scope)
        platform = self._services.platforms.get(place.scope.platform)
        if platform is None:
            raise TryAgain("This process cannot post there.")
        notice = replace(notice, mark=f"{schedule.scope.key}:{schedule.request}")
        with suppress(Rejected, PlaceGone):
            with suppress(Rejected):  # With no way to look, a double is better than silence.
                if await platform.find(place, notice, None):
                    return
            await platform.post(place, notice)


def _invocation(schedule: Schedule, *, suggested: bool = False) -> Invocation:
    """The debate's card translates the starter and the button, once its language is known."""
    notify = schedule.settings.notify
    # Translators: Who started a debate. Each stands in "by {name}".
    starter = N_("the schedule, on a member's topic") if suggested else N_("the schedule")
    with in_language(ENGLISH):
        button = cards.suggest_button()
    return Invocation(
        Place(schedule.scope),
        Member.bot(starter),
        schedule.request,
        server_language=schedule.settings.server_language,
        ignores_channel_limit=True,
        headline=HeadlineExtras(notify.id if notify else None, (button,)),
    )
