"""A process's right to run a debate, until it is taken over or deleted."""

from dataclasses import dataclass

from hearhear.bot.debates.debate_log import DebateLog
from hearhear.bot.store import Store


@dataclass(frozen=True)
class OwnerClaim:
    store: Store
    log: DebateLog
    epoch: int
    first_pause: float
    """Seconds before the first retry of a temporary failure."""

    def is_over(self) -> bool:
        """Whether the debate is known to be deleted or taken over."""
        return self.log.gone or self.log.epoch != self.epoch

    async def confirm(self) -> None:
        """Check with the store that the claim still holds. Raises `Superseded`."""
        await self.store.ownership.confirm(self.log.id, self.epoch)
