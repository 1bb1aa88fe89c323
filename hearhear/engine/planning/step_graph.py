"""Unrolls a format's steps over its rounds and seats, and works out what waits for what."""

from collections.abc import Iterator, Sequence
from typing import Any

from hearhear.engine.errors import InputError
from hearhear.engine.formats.schema import Format, StepTable
from hearhear.engine.planning.seating import AssignedSeat
from hearhear.engine.state.log import Phase
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import FLOOR_ANSWERS, UNSPOKEN, CheckName, Returns, Seat, Step
from hearhear.i18n import _

MAX_CALLS = 500
QUESTION, ANSWER = "stages/question", "stages/answer"
_FEWEST_WORDS = 25
"""Enough for three short questions."""


def build_steps(
    format: Format,
    placed: Sequence[AssignedSeat],
    options: Options,
    rounds: int,
    words: int,
    *,
    framing: bool = True,
) -> tuple[Step, ...]:
    return _StepGraph(format, placed, options, words).unroll(rounds, framing)


def steps_without_a_call(steps: Sequence[Step]) -> tuple[str, ...]:
    """By what they return. Framing answers the other steps that prepare a debate."""
    prepared = ("casting", "evidence", "field") if steps[0].returns == "framing" else ()
    seating = ("seating", "lineup")
    return (
        "announcement",
        "acceptance",
        "poll",
        "tally",
        "floor",
        "questions",
        *seating,
        *prepared,
    )


def count_calls(steps: Sequence[Step], sides: int) -> int:
    """The calls that a plan takes when nothing is written twice.

    A ballot is read once for each side, and so are the options before a decision memo.
    """
    costs = {**dict.fromkeys(steps_without_a_call(steps), 0), "ballot": sides}
    return sum(
        costs.get(step.returns, 1) + len(step.checks) + sides * step.decides for step in steps
    )


def too_many_calls(calls: int) -> InputError:
    return InputError(
        _(
            "This debate would take at least {calls} model calls, and the limit is "
            "{limit}. Use fewer rounds, seats or checks.",
            limit=MAX_CALLS,
            calls=calls,
        ),
        "rounds",
    )


def prompt_of(format: Format, table: StepTable) -> str:
    """The key in `Plan.prompts` of the step's instruction."""
    return f"step:{format.steps.index(table) + 1}" if table.instruction else table.prompt or ""


def _rounds(format: Format, rounds: int) -> Iterator[tuple[int, StepTable]]:
    loop = [table for table in format.steps if table.repeat]
    start = format.steps.index(loop[0]) if loop else len(format.steps)
    yield from ((1, table) for table in format.steps[:start])
    for round in range(1, rounds + 1):
        yield from ((round, t) for t in loop if round in range(t.from_round, rounds + 1, t.every))
    yield from ((rounds, table) for table in format.steps[start + len(loop) :])


def _floor_position(tables: Sequence[tuple[int, StepTable]]) -> int:
    """Before the closings, or where a format has none, after the last speech that argues."""
    argued = [
        n for n, (_round, t) in enumerate(tables) if t.returns == "speech" and not t.concludes
    ]
    last = max(argued, default=-1)
    return last if argued[1:] and tables[last][1].stage == "closing" else last + 1


class _StepGraph:
    def __init__(
        self, format: Format, placed: Sequence[AssignedSeat], options: Options, words: int
    ) -> None:
        self.format, self.placed, self.options, self.words = format, placed, options, words
        self.steps: list[Step] = []
        self.last_public: tuple[str, ...] = ()
        """The last public steps, which everything after them waits for."""
        self.private: dict[str, tuple[str, ...]] = {}
        """By seat, its last private step."""
        self.scores: list[Step] = []

    def unroll(self, rounds: int, framing: bool) -> tuple[Step, ...]:
        self._preliminaries(framing)
        contested = any(each.seat.side for each in self.placed)
        window = self.options.voting_window if contested and not self.format.decides else 0
        tables = list(_rounds(self.format, rounds))
        floor_at = _floor_position(tables) if contested and self.options.floor else None
        for position, (round, table) in enumerate(tables):
            if position == floor_at:
                self._floor(round)
            seats = self._seats(table.seats)
            if position and tables[position - 1][1].questions:
                self._examination(tables[position - 1][1], table, round)
            elif table.returns == "vote" and not any(s.returns == "speech" for s in self.steps):
                self._poll("before", self.options.poll_seconds)
            elif table.returns == "vote":
                self._poll("after", max(self.options.poll_seconds, window))
            elif seats and not table.questions:
                if table.concludes or table.returns == "ballot":
                    self._poll("after", window)
                self._stage(table, seats, round)
        if floor_at == len(tables):
            self._floor(rounds)
        return tuple(self.steps)

    def _floor(self, round: int) -> None:
        """Each side's first seat answers."""
        self._procedure("floor", "floor", self.options.floor)
        self._procedure("questions", "floor")
        firsts = {each.seat.side: each.seat for each in reversed(self.placed) if each.seat.side}
        argued = [t for t in self.format.steps if t.returns == "speech" and not t.concludes]
        like_the_rest = argued[-1].model_dump(include={"scored_by", "checks"}) if argued else {}
        answers = StepTable(
            stage=FLOOR_ANSWERS, prompt="floor/answer", together=True, **like_the_rest
        )
        self._stage(
            answers, [each.seat for each in self.placed if each.seat in firsts.values()], round
        )

    def _preliminaries(self, framing: bool) -> None:
        unstated = any(not side.claim for side in self.format.fixed_sides)
        if framing and (unstated or self.options.generate_names or self.options.search):
            self._procedure("framing", "framing")
        if self.options.generate_names:
            self._procedure("casting", "casting")
        if self.options.open_seats:
            self._procedure("seating", "seating")
            self._procedure("lineup", "seating")
        self._procedure("announcement", "topic")
        # A member who has several seats is asked once.
        people = {each.seat.human: each.seat for each in self.placed}
        for seat in people.values():
            if seat.human and seat.human.invited:
                fields = {
                    "stage": "invitation",
                    "returns": "acceptance",
                    "group": self._next_group(),
                }
                self.last_public = (self._add(seat, (), **fields).id,)
        if self.options.search:
            self._procedure("evidence", "research")

    def _seats(self, ids: Sequence[str]) -> list[Seat]:
        chosen = [each for id in ids for each in self.placed if each.table.id == id]
        return [each.seat for each in sorted(chosen, key=lambda each: each.copy)]

    def _next_group(self) -> int:
        return self.steps[-1].group + 1 if self.steps else 0

    def _procedure(self, returns: Returns, stage: str, seconds: float = 0) -> None:
        step = Step(
            id=f"{returns}-{stage}" if seconds else returns,
            seat="",
            stage=stage,
            returns=returns,
            group=self._next_group(),
            needs=self.last_public,
            seconds=seconds,
        )
        self.steps.append(step)
        self.last_public = (step.id,)

    def _poll(self, phase: Phase, seconds: float) -> None:
        held = any(step.returns == "poll" and step.stage == phase for step in self.steps)
        if seconds > 0 and not held:
            self._procedure("poll", phase, seconds)
            self._procedure("tally", phase, seconds)

    def _stage(self, table: StepTable, seats: list[Seat], round: int) -> None:
        if table.returns in UNSPOKEN:
            for step in self._group(table, [seat for seat in seats if not seat.human], round):
                self.private[step.seat] = (step.id,)
            return
        # A person cannot answer a speech that is hidden, so sides that include one take turns.
        people = self.options.humans or self.options.open_seats
        in_turn = bool(people) and any(seat.side for seat in seats)
        together = table.returns == "ballot" or (table.together and not in_turn)
        spoken: list[Step] = []
        for group in [seats] if together else [[seat] for seat in seats]:
            steps = self._group(table, group, round)
            self.last_public = tuple(step.id for step in steps)
            spoken += steps
            if self.format.scale == "leaning":
                for step in steps:
                    self._score(table, [step])
        if self.format.scale == "merit":
            self._score(table, spoken)

    def _examination(self, asking: StepTable, answering: StepTable, round: int) -> None:
        """Models put all their questions at once, to save calls. People take one at a time."""
        asker, answerer = self._seats(asking.seats)[0], self._seats(answering.seats)[0]
        in_turns = asker.human or answerer.human or self.options.open_seats
        turns = asking.questions if in_turns else 1
        for _turn in range(turns):
            question = ""
            for table, seat, prompt in ((asking, asker, QUESTION), (answering, answerer, ANSWER)):
                (step,) = self._group(table, [seat], round)
                changes: dict[str, object] = {"examines": True, "answers": question}
                changes["may_repeat"] = bool(question)  # "Yes." may be the answer twice.
                if turns > 1:
                    changes |= {"prompt": prompt, "words": max(_FEWEST_WORDS, step.words // turns)}
                self.steps[-1] = step.model_copy(update=changes)
                self.last_public, question = (step.id,), step.id

    def _group(self, table: StepTable, seats: Sequence[Seat], round: int) -> list[Step]:
        group = self._next_group()
        return [
            self._add(
                seat,
                self._scores_known_to(seat, table),
                stage=table.stage,
                returns=table.returns,
                prompt=prompt_of(self.format, table),
                round=round,
                group=group,
                words=max(_FEWEST_WORDS, int(self.words * table.length + 0.5)),
                sees=table.sees,
                standings=table.standings,
                checks=self._checks(table, seat),
                may_repeat=table.may_repeat or table.concludes,
                code=table.code,
                decides=table.decides and not seat.human,
                concludes=table.returns == "ballot" or (table.concludes and not seat.human),
            )
            for seat in seats
        ]

    def _score(self, table: StepTable, speeches: Sequence[Step]) -> None:
        group = self._next_group()
        self.scores += [
            self._add(
                seat,
                (),
                stage="scoring",
                returns="score",
                round=speeches[0].round,
                group=group,
                about=tuple(step.id for step in speeches),
                sees="latest" if table.sees == "latest" else "all",
            )
            for seat in self._seats(table.scored_by)
        ]

    def _add(self, seat: Seat, scores: tuple[str, ...], **fields: Any) -> Step:
        if len(self.steps) > 2 * MAX_CALLS:  # Far past the limit, there is no point in going on.
            raise too_many_calls(count_calls(self.steps, sides=2))
        needs = self.last_public + self.private.get(seat.id, ()) + scores
        step = Step(id=f"{len(self.steps)}.{seat.id}", seat=seat.id, needs=needs, **fields)
        self.steps.append(step)
        return step

    def _scores_known_to(self, seat: Seat, table: StepTable) -> tuple[str, ...]:
        """A judge recalls its own scores. Only to conclude does it wait for the very last."""
        pending = () if table.concludes else self.last_public
        return tuple(
            score.id
            for score in self.scores
            if table.standings or (score.seat == seat.id and score.about[-1] not in pending)
        )

    def _checks(self, table: StepTable, seat: Seat) -> tuple[CheckName, ...]:
        if seat.human or table.concludes or table.returns != "speech":
            return ()
        asked: tuple[CheckName, ...] = ("facts",) if self.options.fact_check else ()
        return tuple(dict.fromkeys((*table.checks, *asked)))
