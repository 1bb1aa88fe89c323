"""Weighs the options once with each of them first, so that their order chooses nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import create_model

from hearhear.engine.judging.blind_transcript import BlindTranscript
from hearhear.engine.judging.forms import Form, Mark
from hearhear.engine.judging.prompt import JudgePrompt, ask_judge
from hearhear.engine.judging.readings import all_readings
from hearhear.engine.ports import Caller, ModelInfo
from hearhear.engine.state.log import Log
from hearhear.engine.state.memo import Confidence
from hearhear.engine.state.plan import Plan

# The leader's mean lead over the runner-up, in marks out of ten.
_MODERATE, _HIGH = 1, 3


class _Fit(Form):
    assessment: str
    fit: Mark


@dataclass(frozen=True)
class Weighing:
    readings: tuple[dict[str, int], ...]
    assessments: dict[str, str]
    """By side, from the reading in which it came first."""

    @property
    def points(self) -> dict[str, int]:
        return {side: sum(each[side] for each in self.readings) for side in self.readings[0]}

    @property
    def leaders(self) -> tuple[str, ...]:
        return _leaders(self.points)

    @property
    def confidence(self) -> Confidence:
        """It is close unless one option leads in every order."""
        best, second = sorted(self.points.values(), reverse=True)[:2]
        lead = (best - second) / len(self.readings)
        if lead < _MODERATE or any(_leaders(each) != self.leaders for each in self.readings):
            return "close"
        return "high" if lead >= _HIGH else "moderate"


async def weigh(plan: Plan, log: Log, model: ModelInfo, caller: Caller) -> Weighing:
    """An earlier memo is left out, so that it does not anchor the marks."""
    concluding = {step.id for step in plan.steps if step.concludes}
    argued = tuple(entry for entry in log if entry.step not in concluding)
    sides = [side.id for side in plan.sides]
    readings: Sequence[dict[str, _Fit]] = await all_readings(
        _read(BlindTranscript(plan, argued, turn), model, caller) for turn in range(len(sides))
    )
    return Weighing(
        tuple({side: each[side].fit for side in sides} for each in readings),
        {side: each[side].assessment for side, each in zip(sides, readings, strict=True)},
    )


async def _read(transcript: BlindTranscript, model: ModelInfo, caller: Caller) -> dict[str, _Fit]:
    anonymiser, prompts = transcript.anonymiser, transcript.plan.prompts
    prompt = JudgePrompt(
        system=prompts["decision/rules"],
        heading=transcript.heading(),
        stages=transcript.stages(),
        task=prompts["decision/weigh"],
        notes_task=prompts["judge/notes"],
        max_tokens=100 + 200 * len(anonymiser.sides),
    )
    fields: dict[str, Any] = dict.fromkeys(anonymiser.side_labels.values(), _Fit)
    form = create_model("Weighing", __base__=Form, **fields)
    reply = (await ask_judge(prompt, form, model, caller)).value
    fits = {side: getattr(reply, label) for side, label in anonymiser.side_labels.items()}
    return {
        side: each.model_copy(update={"assessment": anonymiser.unmask(each.assessment)})
        for side, each in fits.items()
    }


def _leaders(points: dict[str, int]) -> tuple[str, ...]:
    return tuple(side for side, each in points.items() if each == max(points.values()))
