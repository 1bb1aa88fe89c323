"""Coaches one member on a finished debate. Advice whose quotation is not found is dropped."""

from collections.abc import Sequence
from typing import Literal

from hearhear.engine.errors import InputError, UnreadableReply
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.judging.asking import result_stages
from hearhear.engine.judging.blind_transcript import BlindTranscript
from hearhear.engine.judging.forms import Cited, Form
from hearhear.engine.judging.prompt import JudgePrompt, ask_judge
from hearhear.engine.judging.quotations import QuotationChecker, locate
from hearhear.engine.ports import Caller
from hearhear.engine.state.log import Log, Quotation, Speech
from hearhear.engine.state.order import running_order
from hearhear.engine.state.plan import Plan
from hearhear.engine.text.languages import language_name
from hearhear.engine.text.prose import with_known_links
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import quoted
from hearhear.engine.values import Frozen, Usage
from hearhear.i18n import _

Followed = Literal["yes", "partly", "no", "no chance"]
_MOST_POINTS = 2


class Point(Frozen):
    quotation: Quotation
    comment: str


class Rewrite(Point):
    better: str


class FollowUp(Frozen):
    advice: str
    followed: Followed
    comment: str


class Coaching(Frozen):
    """Stored and published. A field may be added, with a default; none renamed or removed."""

    follow_up: FollowUp | None
    worked: tuple[Point, ...]
    dropped: tuple[Point, ...]
    rewrite: Rewrite | None
    advice: str
    """The one thing to do differently, which the next coaching asks after."""
    drill: str
    dropped_quotations: int
    model: str
    usage: Usage


class PointForm(Cited):
    comment: str


class RewriteForm(Cited):
    better: str
    comment: str


class FollowUpForm(Form):
    comment: str
    followed: Followed


class CoachingForm(Form):
    worked: list[PointForm]
    dropped: list[PointForm]
    rewrite: RewriteForm
    advice: str
    drill: str


class LaterCoachingForm(CoachingForm):
    follow_up: FollowUpForm


async def coach_member(
    plan: Plan,
    log: Log,
    member: str,
    earlier: Coaching | None,
    catalog: Catalog,
    caller: Caller,
    model: str | None,
) -> Coaching:
    """`earlier` is the last coaching that the member had before this debate."""
    info = await caller.prepare(model)
    if info.demonstration:
        raise InputError(
            _(
                "{model} is a small demonstration model, whose coaching would mislead you. "
                "Coaching needs a model of 3B parameters or more.",
                model=info.spec,
            )
        )
    transcript = BlindTranscript(plan, tuple(running_order(plan, log)))
    reader = _Reader(transcript, member)
    prompt = JudgePrompt(
        system=catalog.role("coach/rules"),
        heading=transcript.heading(),
        stages=[*transcript.stages(), *result_stages(transcript, log)],
        task=_task(transcript, reader.own, earlier, catalog),
        notes_task=plan.prompts["judge/notes"],
        max_tokens=2_000,
    )
    filled = await ask_judge(prompt, LaterCoachingForm if earlier else CoachingForm, info, caller)
    form = filled.value
    worked = reader.points(form.worked, reader.own)
    dropped = reader.points(form.dropped, reader.speeches)
    rewrite = reader.rewrite(form.rewrite)
    advice, drill = reader.suggestion(form.advice), reader.suggestion(form.drill)
    if not (worked or dropped or rewrite) or not (advice and drill):
        raise UnreadableReply(
            _("{model} gave no advice that fits your speeches. Ask again.", model=filled.model)
        )
    follow_up = None
    if earlier and isinstance(form, LaterCoachingForm):
        comment = reader.checker.prose(form.follow_up.comment)
        follow_up = FollowUp(
            advice=earlier.advice, followed=form.follow_up.followed, comment=comment
        )
    return Coaching(
        follow_up=follow_up,
        worked=worked,
        dropped=dropped,
        rewrite=rewrite,
        advice=advice,
        drill=drill,
        dropped_quotations=reader.checker.dropped,
        model=filled.model,
        usage=filled.usage,
    )


def _task(
    transcript: BlindTranscript, own: Sequence[Speech], earlier: Coaching | None, catalog: Catalog
) -> str:
    labels, language = transcript.anonymiser.seat_labels, transcript.plan.language
    student = ", ".join(dict.fromkeys(f"[{labels[speech.seat]}]" for speech in own))
    parts = [fill(catalog.role("coach/advise"), student=student)]
    if earlier:
        parts += [catalog.role("coach/follow-up"), quoted("earlier", earlier.advice)]
    if language:
        parts.append(quoted("instruction", language_name(language), gives="language"))
    return "\n\n".join(parts)


class _Reader:
    """Checks what the coach wrote against the speeches."""

    def __init__(self, transcript: BlindTranscript, member: str) -> None:
        self._transcript, self._anonymiser = transcript, transcript.anonymiser
        self.checker = QuotationChecker(transcript.plan, transcript.log, self._anonymiser)
        self.speeches = [entry for entry in transcript.log if isinstance(entry, Speech)]
        self.own = [speech for speech in self.speeches if speech.member == member]

    def points(self, given: Sequence[PointForm], among: Sequence[Speech]) -> tuple[Point, ...]:
        found = ((self._quotation(each, among), each.comment) for each in given[:_MOST_POINTS])
        return tuple(
            Point(quotation=quotation, comment=self.checker.prose(comment))
            for quotation, comment in found
            if quotation
        )

    def rewrite(self, given: RewriteForm) -> Rewrite | None:
        quotation, better = self._quotation(given, self.own), self.suggestion(given.better)
        if not (quotation and better):
            return None
        comment = self.checker.prose(given.comment)
        return Rewrite(quotation=quotation, better=better, comment=comment)

    def suggestion(self, text: str) -> str:
        """Words for the member to use, which are no quotation even where they have its marks."""
        return self._anonymiser.unmask(with_known_links(text, ()), bare=False).strip()

    def _quotation(self, cited: Cited, among: Sequence[Speech]) -> Quotation | None:
        """A wrong speech number is forgiven, since the words are looked up anyway."""
        named = self._transcript.speech(cited.speech)
        likely = sorted(among, key=lambda speech: speech is not named)
        holding = (s for s in likely if locate(cited.quote, self._anonymiser.mask(s.text)))
        return self.checker.quotation(cited.quote, next(holding, None))
