"""A debate's plan, log and votes, and the views that are derived from them."""

from datetime import UTC, datetime
from typing import Any

from pydantic import Field

from hearhear.engine.results.scores import running_score
from hearhear.engine.results.verdict import Verdict, verdict
from hearhear.engine.state.decisions import decision_json
from hearhear.engine.state.due import Status, status
from hearhear.engine.state.floor import chosen_questions
from hearhear.engine.state.log import Halt, Log, Speech
from hearhear.engine.state.order import running_order
from hearhear.engine.state.plan import FLOOR_ANSWERS, Plan, Side
from hearhear.engine.text.templates import fill, fill_translated, placeholders
from hearhear.engine.values import Frozen, Usage


class Votes(Frozen):
    """Members' votes by side."""

    before: dict[str, int] = {}
    after: dict[str, int] = {}
    incomplete: bool = Field(default=False, exclude_if=lambda incomplete: not incomplete)
    """The platform did not give all the reactions. Left out of JSON unless true."""


class AnsweredQuestion(Frozen):
    """A member's question to the judge, and its answer. No speaker or later ruling sees it."""

    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    name: str
    question: str
    text: str
    speeches: tuple[int, ...] = ()
    """The entry numbers of the speeches that the answer relies on."""
    dropped_quotations: int = 0


class DebateState(Frozen):
    id: str
    created_at: datetime
    plan: Plan
    log: Log = ()
    votes: Votes = Votes()
    answers: tuple[AnsweredQuestion, ...] = ()

    @property
    def topic(self) -> str:
        return self.plan.topic

    @property
    def status(self) -> Status:
        return status(self.plan, self.log)

    @property
    def speeches(self) -> list[Speech]:
        return [entry for entry in running_order(self.plan, self.log) if isinstance(entry, Speech)]

    @property
    def verdict(self) -> Verdict | None:
        return verdict(self.plan, self.log)

    @property
    def usage(self) -> Usage:
        return sum((entry.usage for entry in self.log), Usage())

    @property
    def halt_reason(self) -> str | None:
        if self.status not in ("stopped", "failed"):
            return None
        return next(entry.reason for entry in reversed(self.log) if isinstance(entry, Halt))

    def shown_claim(self, side: Side) -> str:
        """A stock claim is kept in English, for the prompts."""
        stock = (text for name, text in self.plan.prompts.items() if name.startswith("sides/"))
        for template in stock:
            if placeholders(template) <= {"side"} and fill(template, side=side.label) == side.claim:
                return fill_translated(template, side=side.label)
        return side.claim

    def to_json(self) -> dict[str, Any]:
        """The published shape: keys may be added, never renamed or removed."""
        options, ruled = self.plan.options, self.verdict
        speech_keys = {"number", "at", "speaker", "side", "stage", "text", "model", "validated"}
        score_keys = {"number", "at", "seat", "round", "scores", "scale", "reason", "model"}
        score = running_score(self.plan, self.log)
        answers = "\n\n".join(
            f"{self.plan.seat(speech.seat).title}: {speech.text}"
            for speech in self.speeches
            if speech.stage == FLOOR_ANSWERS
        )
        return {
            "id": self.id,
            "topic": self.topic,
            "title": self.plan.title or self.topic,
            "style": options.style,
            "difficulty": options.difficulty,
            "context": options.context,
            "format": self.plan.format,
            "status": self.status,
            "reason": self.halt_reason,
            "created_at": self.created_at.isoformat(),
            "language": options.language,
            "temperature": options.temperature,
            "sides": [side.model_dump(exclude={"english_label"}) for side in self.plan.sides],
            "seats": [
                {
                    "id": seat.id,
                    "name": seat.persona.name,
                    "avatar": seat.persona.avatar,
                    "side": seat.side,
                    "model": None if seat.human else seat.model,
                }
                for seat in self.plan.seats
            ],
            "speeches": [
                speech.model_dump(
                    mode="json", include=speech_keys | {"seat", "sources", "attachment"}
                )
                for speech in self.speeches
            ],
            "notes": [
                {"name": entry.name, "text": entry.text}
                for entry in self.log
                if entry.kind == "note"
            ],
            "questions": [
                {"name": each.name, "question": each.text, "answer": answers, "to": "speakers"}
                for each in chosen_questions(self.log)
            ]
            + [
                {"name": each.name, "question": each.question, "answer": each.text, "to": "judge"}
                | each.model_dump(mode="json", include={"at", "speeches"})
                for each in self.answers
            ],
            "scores": [
                entry.model_dump(mode="json", include=score_keys)
                for entry in self.log
                if entry.kind == "score"
            ],
            "running_score": score.model_dump(mode="json") if score else None,
            "halts": [
                entry.model_dump(mode="json", include={"number", "at", "status", "reason"})
                for entry in self.log
                if entry.kind == "halt"
            ],
            "verdict": ruled.to_json() if ruled else None,
            **decision_json(self.plan, self.log),
            "votes": self.votes.model_dump(),
            "usage": self.usage.model_dump(),
        }
