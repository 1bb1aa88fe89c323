"""Keeps a tournament's one card in its channel, current and below the latest round's rooms."""

import hashlib
from contextlib import suppress
from dataclasses import replace

from hearhear.bot.platform.chat_platform import ChatPlatform, MessageGone, Rejected
from hearhear.bot.platform.scope import Place, Scope
from hearhear.bot.tournaments.cards import RoomLink, channel_card
from hearhear.bot.tournaments.state import PostedCard, Tournament
from hearhear.bot.tournaments.store import Tournaments
from hearhear.render.messages import OutgoingMessage


def room_link(platform: ChatPlatform | None, tournament: Tournament) -> RoomLink:
    scope = Scope.from_key(tournament.scope)
    return lambda room: (
        platform.link(Place(scope, room.thread)) if platform and room.thread else None
    )


class CardPoster:
    """Records its intent, sends, and stores the id, so that a crash leaves no second card."""

    def __init__(self, store: Tournaments, platform: ChatPlatform, tournament: Tournament) -> None:
        self._store, self._platform, self._tournament = store, platform, tournament
        self._place, self._card = Place(Scope.from_key(tournament.scope)), tournament.card

    async def update(self) -> None:
        """Raises `PlatformError`."""
        tournament, platform = self._tournament, self._platform
        link = room_link(platform, tournament)
        message = channel_card(tournament, link)
        shown = "\n".join([message.text, *(button.id for button in message.buttons)])
        digest = hashlib.sha256(shown.encode()).hexdigest()
        if self._card.message and self._is_buried():
            await self._discard(self._card.message)
            await self._begin_anew()
        if self._card.message and self._card.digest == digest:
            return
        try:
            await self._show(message)
        except MessageGone:
            await self._begin_anew()
            return
        except Rejected:  # Where cards are refused it goes as text, which must be shorter.
            short = channel_card(tournament, link, platform.limits.characters, platform.measure)
            await self._show(replace(short, card=None))
        await self._record(self._card.but(digest=digest))

    def _is_buried(self) -> bool:
        """Whether a later round has posted its rooms below it."""
        rounds = self._tournament.rounds
        return self._card.round < len(rounds) and all(
            room.thread is not None or room.is_done or room.trouble for room in rounds[-1].rooms
        )

    async def _begin_anew(self) -> None:
        await self._record(
            PostedCard(round=len(self._tournament.rounds), previous=self._card.message)
        )

    async def _show(self, message: OutgoingMessage) -> None:
        card, platform = self._card, self._platform
        message = replace(message, mark=f"tournament:{self._tournament.id}:{card.previous or ''}")
        if card.message is None and card.attempted:
            await self._recover(message)
        if self._card.message:
            await platform.edit(self._place, self._card.message, message)
        elif await self._record(card.but(attempted=True)):
            await self._keep(await platform.post(self._place, message))

    async def _recover(self, message: OutgoingMessage) -> None:
        """Look for what an interrupted send may have left."""
        with suppress(Rejected):  # With no way to look, a double is better than no card.
            for id in await self._platform.find(self._place, message, self._card.previous):
                await self._keep(id)

    async def _keep(self, id: str) -> None:
        """Of two copies, the one that was stored first stays."""
        if self._card.message is None:
            await self._record(self._card.but(message=id))
        if self._card.message != id:
            await self._discard(id)

    async def _discard(self, id: str) -> None:
        with suppress(Rejected):
            await self._platform.delete(self._place, id)

    async def _record(self, card: PostedCard) -> bool:
        """False if another process has dealt with the card meanwhile. Its record then stands."""
        known, ours = self._card, False

        async def recorded(now: Tournament) -> Tournament:
            nonlocal ours
            ours = now.card == known
            return now.but(card=card) if ours else now

        self._card = (await self._store.change(self._tournament.id, recorded)).card
        return ours
