"""Holds a server to its daily tokens. Each call first reserves the most that it could use."""

import asyncio
import secrets
from collections import Counter, defaultdict
from functools import partial

from hearhear.bot.background import Background
from hearhear.bot.platform.scope import Scope
from hearhear.bot.store.spending import Spending
from hearhear.bot.store.sql.database import StoreError, retry_store
from hearhear.engine.errors import OverBudget
from hearhear.engine.values import Usage
from hearhear.i18n import _
from hearhear.settings import Settings

_RECHECK_SECONDS = 0.5


class Budget:
    """A `Meter`. The operator's own terminal and page are counted, but have no limit."""

    def __init__(
        self,
        spending: Spending,
        settings: Settings,
        background: Background,
        activity: Counter[tuple[str, str]],
        scope: Scope,
        member: str = "",
    ) -> None:
        self.tokens = settings.hearhear_daily_tokens if scope.is_chat else 0
        self._spending, self._settings, self._payer = spending, settings, scope.payer
        self._member = member if self.tokens else ""
        self._background, self._activity = background, activity
        self._reservations: defaultdict[int, list[str]] = defaultdict(list)

    async def require(self, tokens: int) -> None:
        if self.tokens and await self._spending.today(self._payer) + tokens > self.tokens:
            raise OverBudget(
                _(
                    "Too little is left of this server's {budget} tokens for today. The budget "
                    "starts again at midnight UTC.",
                    budget=self.tokens,
                )
            )

    async def reserve(self, tokens: int) -> None:
        if not self.tokens:
            return
        id, seconds = secrets.token_hex(12), self._settings.hearhear_call_seconds
        # Calls in flight seldom use all that they set aside, so wait for them before giving up.
        try:
            while not await self._spending.reserve(id, self._payer, tokens, self.tokens, seconds):
                await self.require(tokens)
                await asyncio.sleep(_RECHECK_SECONDS)
        except asyncio.CancelledError:
            # The write goes through even though its caller has been stopped.
            self._background.start(self._spending.release(id, self._payer))
            raise
        self._reservations[tokens].append(id)

    async def settle(self, reserved: int, model: str, usage: Usage) -> None:
        self._activity["model_calls", model] += usage.calls
        self._activity["tokens", model] += usage.tokens
        ids = self._reservations.get(reserved)
        id = ids.pop() if ids else None
        record = partial(self._spending.record, self._payer, model, usage, id, self._member)
        try:
            await record()
        except StoreError:
            # Raising here would throw away a reply that has been paid for.
            self._background.start(retry_store(record, self._settings.hearhear_retry_seconds))
