"""Finds whose turn it is among the people in a debate, and accepts their speeches."""

from hearhear.engine.errors import InputError
from hearhear.engine.state.due import due, turn_call
from hearhear.engine.state.log import Log, Speech, TurnCall
from hearhear.engine.state.open_seats import open_seats
from hearhear.engine.state.options import MAX_SPEECH
from hearhear.engine.state.plan import Plan, Seat
from hearhear.engine.state.word_count import count_words
from hearhear.i18n import N_, _

DECLINED = N_("The opponent declined.")
WITHDRAWN = N_("A speaker has withdrawn from the tournament, and forfeits.")
TOURNAMENT_ENDED = N_("A manager ended the tournament.")
FINAL_HALTS = (DECLINED, WITHDRAWN, TOURNAMENT_ENDED)
"""No retry follows these. They are known by their words, which are stored: keep them."""
FORMER = "former-"
"""Begins the id that stands in for a member whose data was deleted."""


class SpeechTooLong(InputError):
    def __init__(self, speech: Speech, words: int, limit: int) -> None:
        message = _(
            "Your speech counts as {words} words, and the limit is {limit}. Shorten it.",
            words=words,
            limit=limit,
        )
        super().__init__(message, "text")
        self.speech = speech


def awaited(plan: Plan, log: Log) -> TurnCall | None:
    """The call to speak that is still unanswered."""
    return next(filter(None, (turn_call(log, step) for step in due(plan, log))), None)


def holder(plan: Plan, log: Log, seat: Seat) -> str | None:
    """The member in a human seat. An open side goes to whoever speaks for it first."""
    if seat.human and seat.human.member:
        return seat.human.member
    speeches = (entry for entry in log if entry.kind == "speech" and entry.side == seat.side)
    return next((speech.member for speech in speeches if speech.member), None)


def has_former_member(plan: Plan) -> bool:
    return any(seat.human and (seat.human.member or "").startswith(FORMER) for seat in plan.seats)


def is_between_people(plan: Plan, log: Log) -> bool:
    """Whether several members sit in it. One who was invited sits once they have accepted."""
    accepted = {entry.seat for entry in log if entry.kind == "acceptance"}
    seated = (s for s in plan.seats if s.human and (not s.human.invited or s.id in accepted))
    return len({holder(plan, log, seat) for seat in seated} - {None}) > 1


def human_speech(plan: Plan, log: Log, member: str, name: str, text: str) -> Speech:
    """The entry for what a member says, if it is their turn."""
    text = text.strip()
    if not text:
        raise InputError(_("The speech is empty. Write what you want to say."), "text")
    if len(text) > MAX_SPEECH:
        raise InputError(
            _(
                "The speech has {characters} characters, and the limit is {limit}. Shorten it "
                "and send it again.",
                characters=len(text),
                limit=MAX_SPEECH,
            ),
            "text",
        )
    people = [seat for seat in plan.seats if seat.human]
    if open_seats(plan, log):
        raise InputError(_("The debate has not begun. Take a seat, and wait to be called."))
    if not people:
        raise InputError(_("No seat in this debate is a person's. Start one and take a side."))
    turns = [(step, seat) for step in due(plan, log) for seat in people if seat.id == step.seat]
    if not turns:
        raise InputError(_("The floor is not open now. The moderator calls each speaker in turn."))
    step, seat = turns[0]
    if step.returns == "acceptance":
        raise InputError(_("The debate begins once the opponent has pressed Accept."))
    held_by = holder(plan, log, seat)
    if held_by is None and any(holder(plan, log, other) == member for other in people):
        raise InputError(
            _("You already have a side. Someone else must speak for {seat}.", seat=seat.shown_title)
        )
    if held_by not in (None, member):
        raise InputError(
            _("It is {seat}'s turn, and that seat is someone else's.", seat=seat.shown_title)
        )
    return Speech(
        step=step.id,
        saw=len(log),
        seat=seat.id,
        speaker=name,
        side=seat.side,
        stage=step.stage,
        text=text,
        member=member,
    )


def require_within_limit(plan: Plan, speech: Speech) -> None:
    """A word limit is only advice to a person, unless the debate has `strict_words`."""
    limit = next(step.words for step in plan.steps if step.id == speech.step)
    if plan.options.strict_words and (words := count_words(speech.text)) > limit:
        raise SpeechTooLong(speech, words, limit)
