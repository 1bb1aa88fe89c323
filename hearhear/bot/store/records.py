"""A stored debate, with where it belongs and who started it."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from hearhear.bot.platform.scope import Place, Scope
from hearhear.bot.store.posts import HEADLINE, POINTER, Post
from hearhear.engine.debate import AnsweredQuestion, DebateState, Votes
from hearhear.engine.state.due import status
from hearhear.engine.state.framing import framed
from hearhear.engine.state.log import Log
from hearhear.engine.state.open_seats import seated
from hearhear.engine.state.plan import Plan
from hearhear.render.messages import HeadlineExtras


@dataclass(frozen=True)
class StoredDebate:
    id: str
    origin: Place
    """Where it was asked for, and where its topic's message is posted."""
    starter: str
    starter_name: str
    created_at: datetime
    plan: Plan
    log: Log = ()
    pace: float = 0
    """Seconds between speeches in chat."""
    thread: str | None = None
    """Where it is posted: None until that is known, and empty for the channel itself."""
    revision: int = 0
    """How often its stored entries have been rewritten."""
    headline: HeadlineExtras | None = None
    answers: tuple[AnsweredQuestion, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "plan", seated(framed(self.plan, self.log), self.log))

    @property
    def scope(self) -> Scope:
        return self.origin.scope

    @property
    def is_room(self) -> bool:
        """Whether it is part of a tournament, where alone the bot itself seats members."""
        return not self.starter and bool(self.plan.options.humans)

    @property
    def home(self) -> Place:
        """Where its speeches are posted."""
        return replace(self.origin, thread=self.thread or self.origin.thread)

    @property
    def connected_at(self) -> float:
        """It keeps the model servers of this time: its start, or its last retry after a failure."""
        at, failed = self.created_at, False
        for entry in self.log:
            if entry.kind == "halt":
                failed = entry.status == "failed"
            elif entry.kind == "resumption" and failed:
                at = entry.at
        return at.timestamp()

    def place_of(self, post: Post) -> Place:
        if post.key == POINTER:
            return Place(self.scope, self.plan.options.source_thread)
        return self.origin if post.key == HEADLINE else self.home

    def concluded(self) -> Self | None:
        """As it stood when it last ended. That result holds until a note has brought another."""
        before_notes = (entry.number - 1 for entry in reversed(self.log) if entry.kind == "note")
        for length in (len(self.log), *before_notes):
            if status(self.plan, self.log[:length]) == "completed":
                return replace(self, log=self.log[:length])
        return None

    @property
    def closed_votes(self) -> dict[str, dict[str, int]]:
        """By phase, the counts that decide the debate, and so no longer change."""
        if self.plan.decided_by != "swing" or self.plan.version == 1:
            return {}
        return {e.phase: e.votes for e in self.log if e.kind == "tally" and not e.incomplete}

    def debate(self, votes: Votes | None = None) -> DebateState:
        return DebateState.model_construct(
            id=self.id,
            created_at=self.created_at,
            plan=self.plan,
            log=self.log,
            answers=self.answers,
            votes=votes.model_copy(update=self.closed_votes) if votes else Votes(),
        )
