"""Has the judge read the debate once, and maps its labels back to sides and seats."""

import json
from dataclasses import dataclass, field
from typing import Any

from hearhear.engine.judging.blind_transcript import BlindTranscript
from hearhear.engine.judging.forms import Form, PointsWanted, ballot_form, points_form
from hearhear.engine.judging.prompt import JudgePrompt, ask_judge
from hearhear.engine.judging.quotations import QuotationChecker
from hearhear.engine.ports import Caller, ModelInfo, ParsedReply
from hearhear.engine.results import headings
from hearhear.engine.results.speaker_points import seats_marked, team_points
from hearhear.engine.state.log import Clash, Remark, Speech
from hearhear.engine.state.plan import Plan, Rubric, Seat
from hearhear.engine.text.languages import language_name
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import Usage

MOST_CLASHES = 4
_MOST_REMARKS, _MOST_UNANSWERED = 6, 3
_MOST_QUOTATIONS = 2


@dataclass(frozen=True)
class JudgePass:
    """What one reading found, by side and seat id. A points-only reading has no prose."""

    model: str
    usage: Usage
    points: dict[str, float]
    demonstration: bool
    criteria: dict[str, dict[str, int]] = field(default_factory=dict)
    speakers: dict[str, float] = field(default_factory=dict)
    replies: dict[str, float] = field(default_factory=dict)
    strengths: dict[str, str] = field(default_factory=dict)
    reason: str = ""
    reason_favours: str | None = None
    clashes: tuple[Clash, ...] = ()
    unanswered: tuple[Remark, ...] = ()
    fallacies: tuple[Remark, ...] = ()
    advice: dict[str, str] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)
    verified: int = 0
    dropped: int = 0


async def read(
    transcript: BlindTranscript, seat: Seat, model: ModelInfo, caller: Caller
) -> JudgePass:
    plan, log = transcript.plan, transcript.log
    anonymiser, language = transcript.anonymiser, plan.language
    speeches = [entry for entry in log if isinstance(entry, Speech) and entry.side]
    spoke = {speech.seat for speech in speeches}
    speakers = tuple(label for id, label in anonymiser.seat_labels.items() if id in spoke)
    sides = tuple(anonymiser.side_labels.values())
    said = " ".join(speech.text for speech in speeches)
    translated = transcript.turn == 0 and headings.needs_translation(language, said)
    asides = {
        "simultaneous speeches": transcript.simultaneous(),
        "criteria": own_criteria(plan, seat),
        "manner": seat.persona.voice,
        "language": language and language_name(language),
        "headings": json.dumps(headings.ENGLISH) if translated else None,
    }
    addenda = [quoted("instruction", text, gives=name) for name, text in asides.items() if text]
    prompt = JudgePrompt(
        system=plan.prompts["judge/rules"],
        heading=transcript.heading(),
        stages=transcript.stages(),
        task="\n".join(filter(None, [*_task(plan), *addenda])),
        notes_task=plan.prompts["judge/notes"],
        max_tokens=2_000 + 450 * len(sides) + 150 * len(speakers) + 500 * translated,
    )
    scale = range(plan.rubric.lowest, plan.rubric.highest + 1)
    criteria = () if plan.speaker_scale else tuple(plan.rubric.criteria)
    form = ballot_form(sides, speakers, translated, criteria, scale, _points_wanted(transcript))
    return _findings(transcript, await ask_judge(prompt, form, model, caller))


def _points_wanted(transcript: BlindTranscript) -> tuple[PointsWanted, ...]:
    scale, labels = transcript.plan.speaker_scale, transcript.anonymiser.seat_labels
    if scale is None:
        return ()
    speakers, replies = (
        tuple(label for seat, label in labels.items() if seat in seats)
        for seats in seats_marked(transcript.plan, transcript.log, scale)
    )
    wanted = (
        PointsWanted("speakers", speakers, scale.lowest, scale.highest),
        PointsWanted("replies", replies, scale.lowest / 2, scale.highest / 2),
    )
    return tuple(each for each in wanted if each.speakers)


def _task(plan: Plan) -> list[str]:
    """A plan from an earlier release has only the ballot's own prompt."""
    prompts, rubric = plan.prompts, plan.rubric
    marks = prompts.get("judge/marks", "")
    if scale := plan.speaker_scale:
        marks = fill(prompts["judge/speaker-points"], **dict(scale) | {"step": f"{scale.step:g}"})
        if scale.reply_stage:
            halved = {"lowest": f"{scale.lowest / 2:g}", "highest": f"{scale.highest / 2:g}"}
            marks += "\n\n" + fill(prompts["judge/reply-points"], stage=scale.reply_stage, **halved)
    elif rubric != Rubric():
        criteria = "\n".join(f"- {name}: {meaning}" for name, meaning in rubric.criteria.items())
        marks = fill(prompts["judge/own-marks"], **dict(rubric) | {"criteria": criteria})
    return [prompts.get("judge/flow", ""), prompts["judge/ballot"], marks]


def own_criteria(plan: Plan, seat: Seat) -> str:
    """What a format's file tells this judge, beyond the rubric."""
    values = {"title": seat.title, "side": "", "rounds": plan.rounds}
    steps = (step for step in plan.steps if step.seat == seat.id and step.returns == "ballot")
    return "\n".join(
        fill(plan.prompts[prompt], **values, **step.model_dump(include={"stage", "round", "words"}))
        for step in steps
        for prompt in (seat.role, step.prompt)
        if prompt not in ("", "neutral")
    )


async def read_for_points(
    transcript: BlindTranscript, model: ModelInfo, caller: Caller
) -> JudgePass:
    labels, prompts = transcript.anonymiser.side_labels, transcript.plan.prompts
    prompt = JudgePrompt(
        system=prompts["judge/points-rules"],
        heading=transcript.heading(),
        stages=[[passage.bare() for passage in stage] for stage in transcript.stages()],
        task=prompts["judge/points"],
        notes_task=prompts["judge/notes"],
        max_tokens=30 + 15 * len(labels),
        temperature=0,
    )
    filled = await ask_judge(prompt, points_form(tuple(labels.values())), model, caller)
    marks = filled.value.model_dump()
    points = {side: marks[labels[side]] for side in labels}
    return JudgePass(filled.model, filled.usage, points, filled.demonstration)


def _findings(transcript: BlindTranscript, filled: ParsedReply[Form]) -> JudgePass:
    anonymiser, form = transcript.anonymiser, filled.value.model_dump()
    checker = QuotationChecker(transcript.plan, transcript.log, anonymiser)
    prose = checker.prose

    def clash(given: dict[str, Any]) -> Clash:
        cited = given["quotations"][:_MOST_QUOTATIONS]
        found = [
            checker.quotation(each["quote"], transcript.speech(each["speech"])) for each in cited
        ]
        return Clash(
            issue=prose(given["issue"]),
            winner=anonymiser.side(given["taken_by"]),
            why=prose(given["why"]),
            quotations=tuple(filter(None, found)),
        )

    def remark(given: dict[str, Any], text: str) -> Remark:
        side, speech = anonymiser.side(given["made_by"]), transcript.speech(given["speech"])
        own = speech if speech and speech.side == side else None
        return Remark(side=side, text=prose(text), quotation=checker.quotation(given["quote"], own))

    marks = {side: form["sides"][label] for side, label in anonymiser.side_labels.items()}
    plan, scale = transcript.plan, transcript.plan.speaker_scale
    names = () if scale else plan.rubric.criteria
    labels = {seat.id: anonymiser.seat_labels[seat.id] for seat in plan.seats if seat.side}
    speakers, replies = (
        {seat: given[label] for seat, label in labels.items() if label in given}
        for given in (form.get("speakers", {}), form.get("replies", {}))
    )
    criteria = {side: {name: marks[side][name] for name in names} for side in marks}
    ignored = [each for each in form["arguments"] if each["fate"] == "ignored"]
    return JudgePass(
        model=filled.model,
        usage=filled.usage,
        demonstration=filled.demonstration,
        points=team_points(plan, speakers, replies, scale)
        if scale
        else {side: sum(criteria[side].values()) for side in marks},
        criteria=criteria,
        speakers=speakers,
        replies=replies,
        strengths={side: prose(marks[side]["strength"]) for side in marks},
        reason=prose(form["reason"]),
        reason_favours=anonymiser.side(form["reason_favours"]),
        clashes=tuple(clash(each) for each in form["clashes"][:MOST_CLASHES]),
        unanswered=tuple(remark(each, each["argument"]) for each in ignored[:_MOST_UNANSWERED]),
        fallacies=tuple(remark(each, each["name"]) for each in form["fallacies"][:_MOST_REMARKS]),
        advice={
            seat: prose(form["advice"][label])
            for seat, label in anonymiser.seat_labels.items()
            if label in form["advice"]
        },
        headings=headings.usable({k: prose(v) for k, v in form.get("headings", {}).items()}),
        # Last, because the arguments above do the counting.
        verified=checker.verified,
        dropped=checker.dropped,
    )
