"""A stored debate, with where it belongs and who started it."""

from dataclasses import dataclass, replace
from datetime import datetime

from hearhear.bot.scope import Place, Scope
from hearhear.engine.debate import Debate, Votes
from hearhear.engine.log import Log
from hearhear.engine.plan import Plan


@dataclass(frozen=True)
class Record:
    id: str
    origin: Place
    """Where it was asked for, and where its topic's message stands."""
    starter: str
    starter_name: str
    created_at: datetime
    plan: Plan
    log: Log = ()
    pace: float = 0
    """Seconds between speeches in chat."""
    thread: str | None = None
    """Where it is posted: None until that is known, and empty for the channel itself."""

    @property
    def scope(self) -> Scope:
        return self.origin.scope

    @property
    def home(self) -> Place:
        return replace(self.origin, thread=self.thread or self.origin.thread)

    def debate(self, votes: Votes | None = None) -> Debate:
        return Debate.model_construct(
            id=self.id,
            created_at=self.created_at,
            plan=self.plan,
            log=self.log,
            votes=votes or Votes(),
        )
