"""What a log says about a decision: its memo, what people chose, and when that is reviewed."""

from typing import Any

from hearhear.engine.state.log import Decision, Log
from hearhear.engine.state.memo import DecisionMemo
from hearhear.engine.state.plan import Plan


def latest_memo(log: Log) -> DecisionMemo | None:
    """A model that could write only prose leaves none, even where an earlier memo was data."""
    concluding = {entry.step for entry in log if entry.kind == "speech" and entry.memo}
    return next(
        (e.memo for e in reversed(log) if e.kind == "speech" and e.step in concluding), None
    )


def standing_decision(log: Log) -> Decision | None:
    return next((entry for entry in reversed(log) if entry.kind == "decision"), None)


def awaiting_review(log: Log) -> Decision | None:
    """The standing decision, if it has a review date of which nobody has been reminded."""
    decision = standing_decision(log)
    if decision is None or decision.review is None:
        return None
    reminded = any(e.kind == "review" and e.decision == decision.number for e in log)
    return None if reminded else decision


def decision_json(plan: Plan, log: Log) -> dict[str, Any]:
    """The keys that a debate's JSON has for a decision. Options go by their labels."""
    memo, labels = latest_memo(log), {side.id: side.label for side in plan.sides}
    return {
        "memo": memo and _memo_json(memo, labels),
        "decisions": [
            {"option": labels[entry.side], "by": entry.name}
            | entry.model_dump(mode="json", include={"reason", "at", "owner", "review"})
            for entry in log
            if entry.kind == "decision"
        ],
        "dissents": [
            {"by": entry.name, "reason": entry.text} | entry.model_dump(mode="json", include={"at"})
            for entry in log
            if entry.kind == "dissent"
        ],
    }


def _memo_json(memo: DecisionMemo, labels: dict[str, str]) -> dict[str, Any]:
    as_stored = {"confidence", "changes", "reason", "risks", "would_change", "open_questions"}
    return {
        "recommendation": labels.get(memo.recommendation or ""),
        **memo.model_dump(mode="json", include=as_stored),
        "criteria": [
            {"name": each.name, "findings": {labels[s]: text for s, text in each.findings.items()}}
            for each in memo.criteria
        ],
        "figures": [
            {"traced": bool(each.found_in)} | each.model_dump(include={"text", "found_in", "url"})
            for each in memo.figures
        ],
    }
