"""Takes one member's name and words out of a debate between people, and leaves its result."""

import re
import secrets
from dataclasses import replace

from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.human_turns import FORMER, holder
from hearhear.engine.state.log import Entry, Note, Question, SeatChoice
from hearhear.engine.state.options import Human
from hearhear.i18n import N_, _

NAME, DELETED = N_("A former member"), N_("(deleted)")
"""Stored in the language that is set, which should be the debate's. No code compares them."""
_NO_REASONS: dict[str, object] = {"clashes": (), "unanswered": (), "fallacies": (), "advice": {}}


def without_writer(entry: Entry) -> Entry:
    """A note, a question or a choice of seat, with nothing left of the member who made it."""
    blank = {"member": "", "name": _(NAME), "text": _(DELETED)}
    return entry.model_copy(update={k: v for k, v in blank.items() if hasattr(entry, k)})


def anonymised(record: StoredDebate, member: str) -> StoredDebate:
    """What judges and clerks wrote goes too, since it retells the member's speeches."""
    plan, alias = record.plan, FORMER + secrets.token_hex(6)
    seats = [seat for seat in plan.seats if seat.human and holder(plan, record.log, seat) == member]
    names = {seat.persona.name for seat in seats}
    names |= {e.speaker for e in record.log if e.kind == "speech" and e.member == member}
    name = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?!\w)")

    def stand_in(human: Human | None) -> Human:
        return Human(member=alias, name=_(NAME), invited=bool(human and human.invited))

    def cleaned(entry: Entry) -> Entry:
        changes: dict[str, object] = {}
        if entry.kind == "speech" and entry.member == member:
            changes = {"member": alias, "speaker": _(NAME), "text": _(DELETED)}
        elif isinstance(entry, Note | Question | SeatChoice) and entry.member == member:
            return without_writer(entry)
        elif (
            entry.kind == "announcement"
            or entry.kind == "note"
            or (entry.kind == "speech" and entry.member)
        ):
            changes = {"text": name.sub(_(NAME), entry.text)}
        elif entry.kind == "ballot":
            settled = tuple(each.model_copy(update={"reason": ""}) for each in entry.tie_breaks)
            changes = {"justification": _(DELETED), "tie_breaks": settled, **_NO_REASONS}
        elif entry.kind in ("speech", "summary", "memo", "draft"):
            changes = {"text": _(DELETED)}
        elif entry.kind == "overruling":
            changes = {"reason": _(DELETED)}
        elif entry.kind == "score":
            changes = {"reason": ""}
        return entry.model_copy(update=changes)

    humans = {
        side: stand_in(h) if h.member == member else h for side, h in plan.options.humans.items()
    }
    started = record.starter == member
    options = {"humans": humans} | ({"context": ""} if started else {})
    renamed = {
        seat.id: seat.model_copy(
            update={
                "human": stand_in(seat.human),
                "persona": seat.persona.model_copy(update={"name": _(NAME)}),
            }
        )
        for seat in seats
    }
    changes = {
        "options": plan.options.model_copy(update=options),
        "seats": tuple(renamed.get(seat.id, seat) for seat in plan.seats),
    }
    record = replace(
        record, plan=plan.model_copy(update=changes), log=tuple(map(cleaned, record.log))
    )
    return replace(record, starter=alias, starter_name=_(NAME)) if started else record
