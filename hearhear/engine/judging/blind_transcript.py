"""The transcript as the judge sees it in one reading, with names replaced by labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from hearhear.engine.judging.anonymiser import Anonymiser
from hearhear.engine.state.floor import chosen_questions
from hearhear.engine.state.log import Forfeit, Log, Note, Speech
from hearhear.engine.state.plan import FLOOR_ANSWERS, Plan
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import estimate_tokens


@dataclass(frozen=True)
class Passage:
    """One piece of the transcript: untrusted text, and the tag that wraps it."""

    tag: str
    text: str
    attributes: tuple[tuple[str, str], ...] = ()

    @property
    def shown(self) -> str:
        return quoted(self.tag, self.text, **dict(self.attributes))

    def bare(self) -> "Passage":
        """With its speaker alone, for a judge that reads slowly and cites nothing."""
        return replace(self, attributes=tuple(a for a in self.attributes if a[0] == "speaker"))

    def within(self, tokens: int) -> Iterator["Passage"]:
        """Itself, or else consecutive parts that each fit. Nothing is left out."""
        middle = len(self.text) // 2
        if estimate_tokens(self.shown) <= tokens or middle < 20:
            yield self
            return
        breaks = (self.text.rfind(mark, middle // 2, middle) for mark in ("\n", ". ", " "))
        cut = next((at + 1 for at in breaks if at > 0), middle)
        for part in (self.text[:cut], self.text[cut:]):
            yield from replace(self, text=part).within(tokens)


Stage = Sequence[Passage]


class BlindTranscript:
    """It has no name, model, time or entry number, which could tell a human from a model."""

    def __init__(self, plan: Plan, log: Log, turn: int = 0) -> None:
        self.plan, self.log, self.turn = plan, log, turn
        self.anonymiser = Anonymiser(plan, log, turn)
        self._steps = {step.id: (step.group, index) for index, step in enumerate(plan.steps)}
        speeches = [entry for entry in log if isinstance(entry, Speech)]
        self._speeches = sorted(speeches, key=self._place)

    def speech(self, number: int) -> Speech | None:
        """By the number that the judge saw."""
        return self._speeches[number - 1] if 0 < number <= len(self._speeches) else None

    def simultaneous(self) -> str:
        """The speeches that were written without sight of one another, as "1, 2; 3, 4"."""
        groups = groupby(enumerate(self._speeches, 1), key=lambda each: self._place(each[1])[0])
        sets = (
            [str(number) for number, speech in group if speech.step in self._steps]
            for _, group in groups
        )
        return "; ".join(", ".join(numbers) for numbers in sets if len(numbers) > 1)

    def heading(self, *, named: bool = False) -> str:
        """What every call starts with. `named` adds the sides' own names, for questions."""
        lines = [quoted("topic", self.anonymiser.mask(self.plan.topic))]
        for side in self.anonymiser.sides:
            name = {"name": side.label} if named else {}
            label = self.anonymiser.side_labels[side.id]
            lines.append(quoted("side", side.claim, label=label, **name))
        return "\n".join(lines)

    def stages(self) -> list[Stage]:
        mask, context = self.anonymiser.mask, self.plan.options.context
        numbered = self._led_by_first_side(list(enumerate(self._speeches, 1)))
        floor = (("from", "the floor"),)
        asked = [Passage("question", mask(each.text), floor) for each in chosen_questions(self.log)]
        stages: list[Stage] = [
            [Passage("context", self.anonymiser.hide(context))] if context else [],
            *(
                [*asked * (name == FLOOR_ANSWERS), *(self._passage(*each) for each in stage)]
                for name, stage in groupby(numbered, key=lambda each: each[1].stage)
            ),
            [Passage("note", mask(note.text)) for note in self.log if isinstance(note, Note)],
            [self._forfeit(entry) for entry in self.log if isinstance(entry, Forfeit)],
        ]
        return [stage for stage in stages if stage]

    def _place(self, speech: Speech) -> tuple[float, int, int]:
        """Speeches that were written at the same time follow this reading's order of sides."""
        group, index = self._steps.get(speech.step or "", (float("inf"), speech.number))
        sides = list(self.anonymiser.side_labels)
        planned = speech.step in self._steps and speech.side in sides
        return group, sides.index(speech.side or "") if planned else len(sides), index

    def _led_by_first_side(self, numbered: list[tuple[int, Speech]]) -> list[tuple[int, Speech]]:
        """Where sides spoke in turn, one would be read first every time. So [A]'s first speech
        moves ahead of the other sides', and keeps the number that says when it was given."""
        sides = [speech.side for _, speech in numbered]
        first = next(iter(self.anonymiser.side_labels), None)
        if first is not None and first in sides:
            front = next(at for at, side in enumerate(sides) if side is not None)
            numbered.insert(front, numbered.pop(sides.index(first)))
        return numbered

    def _passage(self, number: int, speech: Speech) -> Passage:
        sources = (f"[{n}] {each.title} {each.url}" for n, each in enumerate(speech.sources, 1))
        attributes = (
            ("number", str(number)),
            ("speaker", self.anonymiser.seat_labels[speech.seat]),
            ("stage", self.anonymiser.mask(speech.stage)),
        )
        text = self.anonymiser.mask("\n".join([speech.text, *sources]))
        return Passage("speech", text, attributes)

    def _forfeit(self, forfeit: Forfeit) -> Passage:
        # Only a person can run out of time, so that cause is withheld.
        text = "Gave no further speech."
        if forfeit.cause == "disqualified":
            text = f"Disqualified: {self.anonymiser.mask(forfeit.reason)}"
        speaker = self.anonymiser.seat_labels.get(forfeit.seat, "")
        return Passage("forfeit", text, (("speaker", speaker),))
