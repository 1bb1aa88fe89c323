"""Checks, before any model is paid, that the server's budget and the member's share have room."""

from dataclasses import dataclass, replace

from hearhear.bot.errors import OverLimit
from hearhear.bot.platform.scope import Invocation
from hearhear.bot.services import Services
from hearhear.bot.store.debates import StartLimits
from hearhear.engine.errors import OverBudget
from hearhear.engine.state.log import Log
from hearhear.engine.state.plan import Plan
from hearhear.i18n import _, ngettext, sentences

_LEAST_TOKENS = 1_000
"""What even the smallest request takes."""
_LAST_CALL_TOKENS = 2_000
"""A call sets aside more than it will use, and the last one needs that room too."""


@dataclass(frozen=True)
class Allowance:
    """What a member may still spend today."""

    tokens: float
    what_is_left: str
    """For a refusal: a sentence on the limit that leaves least."""
    budget: int = 0
    """The server's, for a day. 0 is none."""
    share: int | None = None
    """The member's usual part of it. None where they are exempt."""
    used: int = 0
    """Of that share."""

    def added_to(self, limits: StartLimits, debate: int) -> StartLimits:
        """What must still hold when a debate that `fits` is stored, since others start too."""
        if not self.budget:
            return limits
        needed = with_margin(debate)
        # A first debate may exceed the share, so long as the member has used no more since.
        own = None if self.share is None else max(self.share - needed, self.used)
        return replace(limits, server_tokens=self.budget - needed, member_tokens=own)

    def fits(self, *debates: int) -> bool:
        """Takes each debate's estimate."""
        return sum(map(with_margin, debates)) <= self.tokens

    def require_room_for(self, *debates: int, advice: str = "") -> None:
        if not self.fits(*debates):
            tokens = sum(debates)
            margin = sum(map(with_margin, debates)) - tokens
            raise self._refusal(
                _(
                    "That needs about {tokens} tokens and a margin of {margin}.",
                    tokens=tokens,
                    margin=margin,
                ),
                advice,
            )

    def require_any(self) -> None:
        if self.tokens < _LEAST_TOKENS:
            raise self._refusal(_("That needs about {tokens} tokens.", tokens=_LEAST_TOKENS), "")

    def _refusal(self, need: str, advice: str) -> OverBudget:
        return OverBudget(
            sentences(
                need, self.what_is_left, advice, _("The budget starts again at midnight UTC.")
            )
        )


async def allowance(
    services: Services, invocation: Invocation, *, own_debates: int | None = None
) -> Allowance:
    """For a debate, `own_debates` is 0 if it is new, and 1 if its starter is resuming it."""
    settings, spending, payer = services.settings, services.store.spending, invocation.scope.payer
    budget, share = settings.hearhear_daily_tokens, settings.hearhear_member_share
    if not (budget and invocation.scope.is_chat):
        return Allowance(float("inf"), "")
    left = budget - await spending.spent_or_promised(payer)
    # Translators: it follows a sentence that says how many tokens are needed.
    said = _(
        "{left} are left of this server's {budget} for today.", left=max(0, left), budget=budget
    )
    # Everyone manages their own DM, but it is the server that pays for it.
    if share and (invocation.direct or not invocation.member.manager):
        used, own = await spending.of_member(payer, invocation.member.id), int(budget * share)
        first = {0: budget // 2, 1: budget // 2 - used.tokens}.get(used.debates, 0)
        first = first if used.debates == own_debates else 0
        if (theirs := max(own - used.tokens, first)) < left:
            # Translators: it follows a sentence that says how many tokens are needed.
            left, said = theirs, _("{left} are left of your share for today.", left=max(0, theirs))
        return Allowance(left, said, budget, own, used.tokens)
    return Allowance(left, said, budget)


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
        raise OverLimit(
            ngettext(
                "You may ask or chat {count} time a minute. Wait a moment.",
                "You may ask or chat {count} times a minute. Wait a moment.",
                rate,
            )
        )
