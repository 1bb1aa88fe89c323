"""What a route needs of the bot: who is asking, and which debate they mean."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Request

from hearhear.adapters.web.bodies import Storable
from hearhear.bot.app import Bot
from hearhear.bot.commands.command import Reply
from hearhear.bot.debates.lookup import locate, reads_chat
from hearhear.bot.debates.previews import SpeechPreview
from hearhear.bot.platform.scope import WEB, Invocation, Member, Place
from hearhear.engine.debate import DebateState
from hearhear.engine.state.log import Entry

PLACE = Place(WEB)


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

    async def run(self, command: str, by: Invocation | None = None, **arguments: object) -> Reply:
        return await self.bot.run(command, by or invocation(), arguments)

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
    return _RequestContext(request.app.state.bot, request.app.state.closing)


RequestContext = Annotated[_RequestContext, Depends(_context)]


async def _found(
    context: RequestContext, id: Annotated[Storable, Path(description="The debate.")]
) -> DebateState:
    return await context.find(id)


Found = Annotated[DebateState, Depends(_found)]
