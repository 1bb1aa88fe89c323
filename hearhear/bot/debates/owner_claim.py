"""One owner's turn with a debate."""

from dataclasses import dataclass

from hearhear.bot.debates.debate_log import DebateLog
from hearhear.bot.store import Store


@dataclass(frozen=True)
class OwnerClaim:
    store: Store
    live: DebateLog
    epoch: int
    first_pause: float
    """After a passing fault, in seconds."""

    def is_over(self) -> bool:
        """Whether the debate is known to be deleted or taken over."""
        return self.live.gone or self.live.epoch != self.epoch

    async def confirm(self) -> None:
        """Ask the store, which knows sooner. Raises `Superseded`."""
        await self.store.ownership.confirm(self.live.id, self.epoch)
