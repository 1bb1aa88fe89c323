"""Follows the tournaments that have something going on. An idle one costs nothing."""

import asyncio
import logging
import time
from contextlib import suppress

from hearhear.bot.delivery.cards import PAUSES_BETWEEN_EDITS
from hearhear.bot.platform.chat_platform import PlatformError, TryAgain
from hearhear.bot.platform.scope import Scope
from hearhear.bot.running.dispatch import SWEEP_SECONDS, Dispatcher
from hearhear.bot.services import Services
from hearhear.bot.store.sql.database import StoreError
from hearhear.bot.tournaments.planning import language_of
from hearhear.bot.tournaments.posting import CardPoster
from hearhear.bot.tournaments.rooms import Rooms
from hearhear.bot.tournaments.store import Tournaments
from hearhear.i18n import in_language

_TURNS_WHILE_HELD_UP = 12
logger = logging.getLogger(__name__)


class TournamentWatcher:
    def __init__(self, services: Services, dispatcher: Dispatcher) -> None:
        self._services, self._dispatcher = services, dispatcher
        self._store = Tournaments(services.store.database)
        self._turn = PAUSES_BETWEEN_EDITS * services.settings.hearhear_retry_seconds
        self._busy: set[str] = set()

    async def keep_running(self) -> None:
        """Until cancelled. Several processes may run this at once."""
        while True:
            with suppress(StoreError):
                for id in await self._store.due(self._services.platforms.names):
                    if id not in self._busy and await self._store.take_turn(id, self._turn):
                        self._busy.add(id)
                        self._services.background.start(self._take_turn(id))
            await asyncio.sleep(min(SWEEP_SECONDS, self._turn))

    async def _take_turn(self, id: str) -> None:
        try:
            tournament, version = await self._store.get(id)
            with in_language(await language_of(self._services, tournament)):
                await self._attend_to(id, version)
        finally:
            self._busy.discard(id)

    async def _attend_to(self, id: str, version: int) -> None:
        """It stays due until a turn has changed nothing, so that a failure is made up for."""
        rooms = Rooms(self._services, self._dispatcher, id)
        tournament = await rooms.catch_up()
        if tournament.phase == "debating" and not all(
            r.debate for r in tournament.rounds[-1].rooms
        ):
            await rooms.open(tournament)
            tournament = await rooms.catch_up()
        platform = await self._services.platforms.wait(Scope.from_key(tournament.scope).platform)
        try:
            await CardPoster(self._store, platform, tournament).update()
        except TryAgain as error:
            logger.info("The card of tournament %s waits to be posted: %s", id, error)
            await asyncio.sleep(error.seconds or 0)
            return
        except PlatformError as error:
            logger.warning("The card of tournament %s cannot be posted: %s", id, error)
        current = tournament.rounds[-1].rooms if tournament.rounds else ()
        unfinished = [room for room in current if not room.is_done]
        if tournament.ended:  # Only a ballot that was being written can still come.
            unfinished = [room for room in unfinished if room.entries_read and not room.trouble]
        if not unfinished:
            await self._store.sleep(id, version, None)
        elif all(room.trouble for room in unfinished):
            await self._store.sleep(id, version, time.time() + _TURNS_WHILE_HELD_UP * self._turn)
