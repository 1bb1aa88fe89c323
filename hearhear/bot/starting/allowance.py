"""Checks, before any model is paid, that the server's budget and the member's share have room."""

from dataclasses import dataclass

from hearhear.bot.errors import OverLimit
from hearhear.bot.platform.scope import Invocation
from hearhear.bot.services import Services
from hearhear.engine.errors import OverBudget
from hearhear.engine.state.log import Log
from hearhear.engine.state.plan import Plan
from hearhear.render.markdown import counted

_LEAST_TOKENS = 1_000
"""What even the smallest request takes."""
_LAST_CALL_TOKENS = 2_000
"""A call sets aside more than it will use, and the last one needs that room too."""


@dataclass(frozen=True)
class Allowance:
    """What a member may still spend today."""

    tokens: float
    whose: str
    """The limit that leaves least, for a refusal."""
    promised: int | None = None
    """To the server's active debates. None where there is no budget."""

    def fits(self, *debates: int) -> bool:
        """Takes each debate's estimate."""
        return sum(map(with_margin, debates)) <= self.tokens

    def require_room_for(self, *debates: int, advice: str = "") -> None:
        if not self.fits(*debates):
            tokens = sum(debates)
            margin = sum(map(with_margin, debates)) - tokens
            raise self._refusal(
                f"That needs about {tokens:,} tokens and a margin of {margin:,}.", advice
            )

    def require_any(self) -> None:
        if self.tokens < _LEAST_TOKENS:
            raise self._refusal(f"That needs about {_LEAST_TOKENS:,} tokens.", "")

    def _refusal(self, need: str, advice: str) -> OverBudget:
        return OverBudget(
            f"{need} {max(0, self.tokens):,.0f} are left of {self.whose}. "
            f"{advice}The budget starts again at midnight UTC."
        )


async def allowance(
    services: Services, invocation: Invocation, *, own_debates: int | None = None
) -> Allowance:
    """For a debate, `own_debates` is 0 if it is new, and 1 if its starter is resuming it."""
    settings, spending, payer = services.settings, services.store.spending, invocation.scope.payer
    budget, share = settings.hearhear_daily_tokens, settings.hearhear_member_share
    if not (budget and invocation.scope.is_chat):
        return Allowance(float("inf"), "")
    promised = await spending.promised(payer)
    left = {f"this server's {budget:,} for today": budget - await spending.today(payer) - promised}
    # Everyone manages their own DM, but it is the server that pays for it.
    if share and (invocation.direct or not invocation.member.manager):
        used, own = await spending.of_member(payer, invocation.member.id), int(budget * share)
        first = {0: budget // 2, 1: budget // 2 - used.tokens}.get(used.debates, 0)
        first = first if used.debates == own_debates else 0
        left["your share for today"] = max(own - used.tokens, first)
    whose = min(left, key=left.__getitem__)
    return Allowance(left[whose], whose, promised)


def tokens_needed(plan: Plan, log: Log = ()) -> int:
    """The estimate for what is left of a debate."""
    from hearhear.engine.planning.estimate import estimate

    return estimate(plan, log).tokens


def with_margin(tokens: int) -> int:
    return tokens and tokens * 11 // 10 + _LAST_CALL_TOKENS


async def admit_ask(services: Services, invocation: Invocation) -> None:
    """Count a question or a chat message against the member's rate and share."""
    scope, rate = invocation.scope, services.settings.hearhear_asks_per_minute
    (await allowance(services, invocation)).require_any()
    limited = scope.is_chat and rate
    if limited and not await services.store.spending.count_ask(
        scope.payer, invocation.member.id, rate
    ):
        raise OverLimit(f"You may ask or chat {counted(rate, 'time')} a minute. Wait a moment.")
