"""The judge answers a question from the transcript."""

from hearhear.engine.errors import InputError, UnreadableReply
from hearhear.engine.judging.blind_transcript import BlindTranscript, Passage, Stage
from hearhear.engine.judging.forms import AnswerForm, ShortAnswerForm
from hearhear.engine.judging.prompt import JudgePrompt, ask_judge
from hearhear.engine.judging.quotations import QuotationChecker, quoted_spans, speech_quoted
from hearhear.engine.ports import Caller
from hearhear.engine.results.headings import needs_translation
from hearhear.engine.results.verdict import verdict
from hearhear.engine.state.log import Ballot, Log, Speech
from hearhear.engine.state.order import running_order
from hearhear.engine.state.plan import TIE, Plan
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import Frozen, Usage
from hearhear.i18n import N_, _

NOT_COVERED = N_("The debate did not cover this.")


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
        raise InputError(_("Give me a question about the debate."), "question")
    public = tuple(running_order(plan, log))
    if not any(isinstance(entry, Speech) for entry in public):
        raise InputError(_("Nobody has spoken yet. Ask again after the first speech."), "question")
    judges = (plan.seat(step.seat).model for step in plan.steps if step.returns == "ballot")
    info = await caller.prepare(model or next(judges, None))
    transcript = BlindTranscript(plan, public)
    asked = quoted("question", transcript.anonymiser.mask(question))
    prompt = JudgePrompt(
        system=plan.prompts["judge/points-rules" if info.demonstration else "judge/rules"],
        heading=transcript.heading(named=True),
        stages=[*transcript.stages(), *result_stages(transcript, log)],
        task=f"{plan.prompts['judge/answer']}\n{asked}",
        notes_task=f"{plan.prompts['judge/notes']}\n{asked}",
        max_tokens=400 if info.demonstration else 1_000,
    )
    filled = await ask_judge(
        prompt, ShortAnswerForm if info.demonstration else AnswerForm, info, caller
    )
    reply, checker = filled.value, QuotationChecker(plan, public, transcript.anonymiser)
    text = checker.prose(reply.answer)
    if reply.covered and not text:
        raise UnreadableReply(_("{model} gave an empty answer. Ask again.", model=filled.model))
    cited = [speech.number for speech in map(transcript.speech, reply.speeches) if speech]
    # In another language the judge says it, if it is a model that can be relied on to.
    said = bool(text) and not info.demonstration and needs_translation(None, f"{question} {text}")
    return Answer(
        text=text if reply.covered or said else " ".join([_(NOT_COVERED), text]).strip(),
        speeches=tuple(dict.fromkeys(cited + _quoted_from(text, public))) if reply.covered else (),
        covered=reply.covered,
        dropped_quotations=checker.dropped,
        demonstration=filled.demonstration,
        model=filled.model,
        usage=filled.usage,
    )


def result_stages(transcript: BlindTranscript, log: Log) -> list[Stage]:
    """So that "why did Con lose?" has an answer."""
    ruled = verdict(transcript.plan, log)
    if ruled is None:
        return []
    winner = TIE if ruled.winner == TIE else transcript.anonymiser.side_labels[ruled.winner]
    why = transcript.anonymiser.mask(ruled.justification)
    passages = [Passage("standings", why, (("winner", winner),))]
    if (ballot := ruled.leading_ballot) and (ballot.criteria or ballot.speakers):
        passages.append(Passage("marks", transcript.anonymiser.mask(_marks(transcript, ballot))))
    return [passages]


def _marks(transcript: BlindTranscript, ballot: Ballot) -> str:
    """The rest of what the audience can read on the ballot, and so may ask about."""
    sides = {side: f"[{label}]" for side, label in transcript.anonymiser.side_labels.items()}
    seats, most = (
        transcript.anonymiser.seat_labels,
        transcript.plan.rubric.highest * len(ballot.readings),
    )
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
        *(f"Speaker points of [{seats[s]}]: {mark:g}" for s, mark in ballot.speakers.items()),
        *(f"Points for the reply of [{seats[s]}]: {mark:g}" for s, mark in ballot.replies.items()),
        *(f"Level on points. {sides[t.winner]} went ahead by {t.by}." for t in ballot.tie_breaks),
        *(f"Advice to [{seats[seat]}]: {text}" for seat, text in ballot.advice.items()),
    ]
    return "\n".join(lines)


def _quoted_from(text: str, log: Log) -> list[int]:
    speeches = [entry for entry in log if isinstance(entry, Speech)]
    found = (speech_quoted(words, speeches) for _start, _end, words in quoted_spans(text))
    return [speech.number for speech in found if speech]
