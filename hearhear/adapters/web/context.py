"""What a route needs of the bot: who is asking, and which debate they mean."""

import asyncio
from collections.abc import AsyncGenerator, Hashable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request

from hearhear.adapters.web.bodies import Storable
from hearhear.adapters.web.repeats import Repeats
from hearhear.bot.app import Bot
from hearhear.bot.commands.command import Reply
from hearhear.bot.debates.lookup import locate, reads_chat
from hearhear.bot.debates.previews import SpeechPreview
from hearhear.bot.platform.scope import WEB, Invocation, Member, Place
from hearhear.engine.debate import DebateState
from hearhear.engine.state.log import Entry

PLACE = Place(WEB)

IdempotencyKey = Annotated[
    Storable | None, Header(max_length=200, description="A repeat gets the first one's answer.")
]
MemberId = Annotated[Storable, Query(min_length=1, max_length=200, description="Who is asking.")]


def api_token(bot: Bot) -> str | None:
    token = bot.settings.hearhear_api_token
    return token.get_secret_value() if token else None


def invocation(
    member: str = "web", name: str = "You", *, key: str | None = None, thread: str | None = None
) -> Invocation:
    """Whoever gets past the guard is the operator, and may manage."""
    return Invocation(Place(WEB, thread), Member(member, name, manager=True), key)


@dataclass(frozen=True)
class _RequestContext:
    bot: Bot
    closing: asyncio.Event
    repeats: Repeats

    async def run(self, command: str, by: Invocation | None = None, **arguments: object) -> Reply:
        return await self.bot.run(command, by or invocation(), arguments)

    async def run_once(
        self, key: str | None, command: str, by: Invocation, **arguments: Hashable
    ) -> Reply:
        request = (command, by.place, by.member.id, *arguments.items())
        return await self.repeats.once(key, request, lambda: self.run(command, by, **arguments))

    async def find(self, id: str) -> DebateState:
        return await self.bot.find(PLACE, id)

    async def belongs_to_chat(self, debate: DebateState) -> bool:
        if not reads_chat(self.bot.settings, WEB):
            return False
        record = await locate(self.bot.store.archive, PLACE, debate.id, include_chat=True)
        return record.scope.is_chat

    async def follow(self, id: str, after: int = 0) -> AsyncGenerator[Entry | SpeechPreview, None]:
        """As `Bot.follow`, but it ends when the server is closing."""
        closed = asyncio.create_task(self.closing.wait())
        events = self.bot.follow(id, after)
        coming = asyncio.ensure_future(anext(events, None))
        try:
            while True:
                await asyncio.wait([coming, closed], return_when=asyncio.FIRST_COMPLETED)
                if not coming.done() or (event := coming.result()) is None:
                    return
                yield event
                coming = asyncio.ensure_future(anext(events, None))
        finally:
            closed.cancel()
            coming.cancel()


async def _context(request: Request) -> _RequestContext:
    state = request.app.state
    return _RequestContext(state.bot, state.closing, state.repeats)


RequestContext = Annotated[_RequestContext, Depends(_context)]


async def _found(
    context: RequestContext, id: Annotated[Storable, Path(description="The debate.")]
) -> DebateState:
    return await context.find(id)


Found = Annotated[DebateState, Depends(_found)]
