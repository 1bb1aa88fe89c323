"""The judge answers a question from the transcript."""

from hearhear.engine.errors import InputError, Unreadable
from hearhear.engine.judging.blind_transcript import BlindTranscript, Passage, Stage
from hearhear.engine.judging.forms import TOP_MARK, AnswerForm, ShortAnswerForm
from hearhear.engine.judging.prompt import JudgePrompt, hear
from hearhear.engine.judging.quotations import Verifier, quoted_spans, speech_quoted
from hearhear.engine.ports import Caller
from hearhear.engine.results.headings import needs_translation
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.log import Ballot, Log, Speech
from hearhear.engine.state.order import running_order
from hearhear.engine.state.plan import TIE, Plan
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import Frozen, Usage

NOT_COVERED = "The debate did not cover this."


class Answer(Frozen):
    text: str
    speeches: tuple[int, ...]
    """The entry numbers of the speeches that it relies on."""
    covered: bool
    """If not, `text` says so."""
    dropped_quotations: int = 0
    demonstration: bool = False
    model: str = ""
    usage: Usage = Usage()


async def answer(
    plan: Plan, log: Log, question: str, caller: Caller, model: str | None = None
) -> Answer:
    """`model` defaults to the debate's judge. Only what the audience has seen is drawn on."""
    if not question.strip():
        raise InputError("Give me a question about the debate.", "question")
    public = tuple(running_order(plan, log))
    if not any(isinstance(entry, Speech) for entry in public):
        raise InputError("Nobody has spoken yet. Ask again after the first speech.", "question")
    judges = (plan.seat(step.seat).model for step in plan.steps if step.returns == "ballot")
    info = await caller.prepare(model or next(judges, None))
    record = BlindTranscript(plan, public)
    asked = quoted("question", record.blindfold.mask(question))
    hearing = JudgePrompt(
        system=plan.prompts["judge/points-rules" if info.demonstration else "judge/rules"],
        heading=record.heading(named=True),
        stages=[*record.stages(), *_result(record, log)],
        task=f"{plan.prompts['judge/answer']}\n{asked}",
        notes_task=f"{plan.prompts['judge/notes']}\n{asked}",
        max_tokens=400 if info.demonstration else 1_000,
    )
    filled = await hear(
        hearing, ShortAnswerForm if info.demonstration else AnswerForm, info, caller
    )
    reply, verifier = filled.value, Verifier(plan, public, record.blindfold)
    text = verifier.prose(reply.answer)
    if reply.covered and not text:
        raise Unreadable(f"{filled.model} gave an empty answer. Ask again.")
    cited = [speech.number for speech in map(record.speech, reply.speeches) if speech]
    # In another language the judge says it, if it is a model that can be relied on to.
    said = bool(text) and not info.demonstration and needs_translation(None, f"{question} {text}")
    return Answer(
        text=text if reply.covered or said else f"{NOT_COVERED} {text}".strip(),
        speeches=tuple(dict.fromkeys(cited + _quoted_from(text, public))) if reply.covered else (),
        covered=reply.covered,
        dropped_quotations=verifier.dropped,
        demonstration=filled.demonstration,
        model=filled.model,
        usage=filled.usage,
    )


def _result(record: BlindTranscript, log: Log) -> list[Stage]:
    """So that "why did Con lose?" has an answer."""
    ruled = verdict(record.plan, log)
    if ruled is None:
        return []
    winner = TIE if ruled.winner == TIE else record.blindfold.side_labels[ruled.winner]
    why = record.blindfold.mask(ruled.justification)
    passages = [Passage("standings", why, (("winner", winner),))]
    if (ballot := ruled.leading_ballot) and ballot.criteria:
        passages.append(Passage("marks", record.blindfold.mask(_marks(record, ballot))))
    return [passages]


def _marks(record: BlindTranscript, ballot: Ballot) -> str:
    """The rest of what the audience can read on the ballot, and so may ask about."""
    sides = {side: f"[{label}]" for side, label in record.blindfold.side_labels.items()}
    seats, most = record.blindfold.seat_labels, TOP_MARK * len(ballot.readings)
    lines = [
        *(
            f"Clash: {clash.issue}. Taken by: {sides.get(clash.winner, TIE)}. {clash.why}"
            for clash in ballot.clashes
        ),
        *(f"Unanswered, made by {sides[each.side]}: {each.text}" for each in ballot.unanswered),
        *(f"Fallacy by {sides[each.side]}: {each.text}" for each in ballot.fallacies),
        *(
            f"{sides[side]} has {ballot.points[side]} points: "
            + ", ".join(f"{name} {mark}/{most}" for name, mark in marks.items())
            for side, marks in ballot.criteria.items()
        ),
        *(f"Advice to [{seats[seat]}]: {text}" for seat, text in ballot.advice.items()),
    ]
    return "\n".join(lines)


def _quoted_from(text: str, log: Log) -> list[int]:
    speeches = [entry for entry in log if isinstance(entry, Speech)]
    found = (speech_quoted(words, speeches) for _, _, words in quoted_spans(text))
    return [speech.number for speech in found if speech]
