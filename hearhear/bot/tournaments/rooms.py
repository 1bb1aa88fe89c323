"""Runs a tournament's rooms: starts their debates, follows them, and acts in them for a manager."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from hearhear.bot.debates.debate_log import ACTIVE, Snapshot
from hearhear.bot.errors import Conflict
from hearhear.bot.platform.scope import Scope
from hearhear.bot.running.dispatch import Dispatcher
from hearhear.bot.services import Services
from hearhear.bot.starting.start import adopt
from hearhear.bot.tournaments import rounds
from hearhear.bot.tournaments.planning import organiser, plan_room
from hearhear.bot.tournaments.results import as_logged, entrants_by_side, open_calls
from hearhear.bot.tournaments.state import Result, Room, Tournament
from hearhear.bot.tournaments.store import Progress, Tournaments
from hearhear.engine.errors import HearhearError
from hearhear.engine.results.verdict import overruling
from hearhear.engine.state.human_turns import TOURNAMENT_ENDED, WITHDRAWN
from hearhear.engine.state.log import Entry, Halt, Overruling, TurnCall
from hearhear.engine.state.progress import speeches_are_over
from hearhear.i18n import _


class Rooms:
    """Whatever interrupts one of these methods, calling it again is safe."""

    def __init__(self, services: Services, dispatcher: Dispatcher, id: str) -> None:
        self._services, self._dispatcher, self._id = services, dispatcher, id
        self._store = Tournaments(services.store.database)

    async def change(self, change: Callable[[Tournament], Tournament]) -> Tournament:
        """Apply a change to the tournament, and draw again if its entrants have changed."""

        def settled(tournament: Tournament) -> Tournament:
            changed = change(tournament)
            return rounds.redrawn(changed) if rounds.is_draw_outdated(changed) else changed

        # In a thread, because a draw for a large class takes most of a second.
        return await self._store.change(self._id, lambda now: asyncio.to_thread(settled, now))

    async def catch_up(self) -> Tournament:
        """Store what has happened in the rooms, and stop those that a speaker has left."""
        tournament = await self._store.change(self._id, self._with_news)
        outdated = rounds.is_draw_outdated(tournament)  # `forget` withdraws an entrant.
        return await self.change(lambda same: same) if outdated else tournament

    async def open(self, tournament: Tournament) -> None:
        """Start the debates that the current round still lacks, or note why they cannot start."""
        number = len(tournament.rounds)
        try:
            for room in tournament.rooms_in(number):
                if not (room.debate or room.is_done):
                    await self._start(number, room)
        except HearhearError as error:
            trouble = self._services.explain(error)

            def noted(now: Tournament) -> Tournament:
                rooms = now.rooms_in(number)
                return now.with_rooms(
                    number, (each if each.debate else each.but(trouble=trouble) for each in rooms)
                )

            await self.change(noted)

    async def extend_clock(self, tournament: Tournament, minutes: int) -> int:
        """Returns how many speakers were given more time."""
        extended = 0
        for room in tournament.rounds[-1].rooms:
            if room.debate and (log := await self._services.open_debates.open(room.debate)):
                for call in open_calls(log.now.record.plan, log.entries):
                    extended += await self._add(room.debate, _extension(call.step, minutes))
        return extended

    async def overrule(self, room: Room, winner: int, reason: str) -> None:
        def write(now: Snapshot) -> Overruling | None:
            if now.status in ACTIVE:
                raise Conflict(_("That room has no result yet. To decide it now, `stop` it first."))
            sides = {n: side for side, n in entrants_by_side(now.record.plan, room.pair).items()}
            last = overruling(now.record.log)
            if last and (last.winner, last.reason) == (sides[winner], reason):
                return None  # It was sent twice.
            if as_logged(room, now.record.debate()).winner == winner:
                raise Conflict(_("That entrant is the winner already."))
            return Overruling(winner=sides[winner], reason=reason)

        if not (room.debate and await self._services.open_debates.open(room.debate)):
            raise Conflict(_("That room has no stored debate, so there is no ballot to overrule."))
        await self._add(room.debate, write)

    async def _start(self, number: int, room: Room) -> None:
        # Read afresh, since a speaker may have left while the rooms before this one were started.
        services, tournament = self._services, (await self._store.get(self._id)).tournament
        if not (tournament.ended or _absent(tournament, room)):
            plan = await plan_room(services, tournament, tournament.rounds[-1].topic, room.pair)
            by = organiser(Scope.from_key(tournament.scope), tournament.request(number, room))
            await adopt(services, self._dispatcher, by, plan)

    async def _with_news(self, tournament: Tournament) -> Tournament:
        progress = await self._store.progress(tournament)
        for number, each in enumerate(tournament.rounds, 1):
            rooms = [
                await self._read(tournament, room, progress.get(tournament.request(number, room)))
                for room in each.rooms
            ]
            tournament = tournament.with_rooms(number, rooms)
        return tournament

    async def _read(self, tournament: Tournament, room: Room, stored: Progress | None) -> Room:
        absent = _absent(tournament, room)
        must_stop = bool(absent) or tournament.ended
        if stored:
            room = room.but(debate=stored.debate, thread=stored.thread)
            unread = stored.entries != room.entries_read
            if not (unread or (must_stop and not room.is_done)):
                return room
            if must_stop:
                await self._add(
                    stored.debate, _halt(TOURNAMENT_ENDED if tournament.ended else WITHDRAWN)
                )
            if record := await self._services.store.archive.get(stored.debate):
                room = as_logged(room, record.debate())
                if record.debate().status in ACTIVE:
                    return room
        deleted = room.debate and not stored
        if room.is_done or tournament.ended or not (absent or deleted):
            return room
        present = [number for number in room.pair if number not in absent]
        result = Result(winner=present[0] if len(present) == 1 else None, forfeit=bool(absent))
        return room.but(result=result, waiting_for=())

    async def _add(self, debate: str, write: Callable[[Snapshot], Entry | None]) -> bool:
        """Whether the debate's log grew."""
        if (log := await self._services.open_debates.open(debate)) is None:
            return False
        length = len(log.entries)
        await log.add(write)
        if grew := len(log.entries) > length:
            await self._dispatcher.wake(log)
        return grew


def _absent(tournament: Tournament, room: Room) -> list[int]:
    return [number for number in room.pair if tournament.entrant(number).status != "active"]


def _halt(reason: str) -> Callable[[Snapshot], Halt | None]:
    """A debate whose speeches have all been given goes on to its ballot."""

    def write(now: Snapshot) -> Halt | None:
        goes_on = now.status not in ACTIVE or speeches_are_over(now.record.plan, now.record.log)
        return None if goes_on else Halt(status="stopped", reason=reason)

    return write


def _extension(step: str | None, minutes: int) -> Callable[[Snapshot], TurnCall | None]:
    """The call is made again, with a later deadline."""

    def write(now: Snapshot) -> TurnCall | None:
        calls = open_calls(now.record.plan, now.record.log)
        if (call := next((each for each in calls if each.step == step), None)) is None:
            return None
        at = datetime.now(UTC)
        deadline = max(call.deadline, at) + timedelta(minutes=minutes)
        changes = {"at": at, "deadline": deadline, "attempt": call.attempt + 1}
        return call.model_copy(update=changes)

    return write
