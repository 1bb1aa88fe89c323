"""Turns a transcript into a debate that has only its ballot left to write."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.planning.planner import make_plan
from hearhear.engine.ports import Caller
from hearhear.engine.state.log import Entry, Log, Note, Speech
from hearhear.engine.state.options import Human, Options
from hearhear.engine.state.plan import Plan, Seat, Side, Step
from hearhear.engine.values import Persona
from hearhear.i18n import _, current_locale, in_language, sentences
from hearhear.render.markdown import one_line
from hearhear.transcripts.ballots import fitted
from hearhear.transcripts.transcript import ImportedSpeech, Transcript

FORMAT = "transcript"


async def plan_judging(
    transcript: Transcript,
    catalog: Catalog,
    caller: Caller,
    *,
    judge_models: Sequence[str] = (),
    language: str | None = None,
    format: str | None = None,
) -> tuple[Plan, Log]:
    """The judges, their prompts and the sides are those of `format`.

    The default is standard, or for an export that had speaker points, its own format.
    """
    marked = (each for each in catalog.formats() if each.speaker_points)
    own = next((each.name for each in marked if each.name == transcript.format), "standard")
    by = catalog.format(format or own)
    transcript = fitted(_without_conclusions(transcript, catalog), by)
    options = Options(
        topic=transcript.topic,
        format=by.name,
        language=language or transcript.language or None,
        fallback_language=current_locale(),
        model=next(iter(judge_models), None),
        judge_models=tuple(judge_models),
    )
    base = await make_plan(options, catalog, caller, held=True)
    speakers = dict.fromkeys((said.speaker, said.side) for said in transcript.speeches)
    seats = {
        (name, side): Seat(
            id=f"speaker-{number}",
            role="debater",
            persona=Persona(name=name),
            model=base.model,
            side=side or None,
            human=Human(member=None, name=name),
        )
        for number, (name, side) in enumerate(speakers, 1)
    }
    steps: list[Step] = []
    entries: list[Entry] = []
    placed = zip(
        transcript.speeches, _stages(transcript), _groups(transcript, catalog), strict=True
    )
    for said, stage, group in placed:
        seat, id = seats[said.speaker, said.side], f"speech-{len(steps) + 1}"
        steps.append(Step(id=id, seat=seat.id, stage=stage, group=group))
        entries.append(
            Speech(
                step=id,
                seat=seat.id,
                speaker=said.speaker,
                side=seat.side,
                stage=stage,
                text=said.text,
            )
        )

    after = {"group": len(steps) + 1, "needs": (steps[-1].id,)}
    ballots = [step.model_copy(update=after) for step in base.steps if step.returns == "ballot"]
    spoke = {said.side for said in transcript.speeches}
    sides = tuple(side for side in transcript.sides or base.sides if side.id in spoke)
    with in_language(options.audience_language):
        entries += [Note(member="", name=_("A member"), text=text) for text in transcript.notes]
        read = _speakers_read(transcript, sides)
    plan = base.model_copy(
        update={
            # The judge reads a long context in parts, so it need not fit as a speaker's must.
            "options": options.model_copy(update={"context": transcript.context}),
            "format": FORMAT,
            "notice": f"{base.notice}\n{read}".strip(),
            "sides": sides,
            "seats": (*seats.values(), *(base.seat(step.seat) for step in ballots)),
            "steps": (*steps, *ballots),
        }
    )
    return plan, tuple(each.model_copy(update={"number": n}) for n, each in enumerate(entries, 1))


def _without_conclusions(transcript: Transcript, catalog: Catalog) -> Transcript:
    """Drops an earlier judge's summary or memo, which would tell the new judge how to rule."""
    stages = {step.stage for format in catalog.formats() for step in format.steps if step.concludes}
    argued = (said for said in transcript.speeches if said.side or said.stage not in stages)
    return replace(transcript, speeches=tuple(argued))


def _speakers_read(transcript: Transcript, sides: Sequence[Side]) -> str:
    """Lists each speaker's side and speeches, so that the user can spot a misreading."""
    labels = {side.id: side.label for side in sides}
    turns = Counter((said.speaker, said.side or "") for said in transcript.speeches)
    none = _("no side")
    speakers = (f"{name} ({labels.get(side, none)}) {n}" for (name, side), n in turns.items())
    read = _("Speeches read: {speakers}.", speakers=", ".join(speakers))
    if headings := one_line(", ".join(dict.fromkeys(transcript.headings)), 200):
        advice = _(
            "Read as headings: {headings}. Write a speaker as `Name (no side)`.", headings=headings
        )
        return sentences(read, advice)
    return read


def _stages(transcript: Transcript) -> Iterator[str]:
    """Unless the file says, a side's first speech is its opening and its last is its closing."""
    total = Counter(said.side for said in transcript.speeches)
    given: Counter[str | None] = Counter()
    for said in transcript.speeches:
        given[said.side] += 1
        if said.stage or not said.side:
            yield said.stage or "remarks"
        elif given[said.side] == 1:
            yield "opening"
        else:
            yield "closing" if given[said.side] == total[said.side] else "rebuttal"


def _groups(transcript: Transcript, catalog: Catalog) -> Iterator[int]:
    """Speeches share a group where our own format had them written at the same time."""
    known = (format for format in catalog.formats() if format.name == transcript.format)
    together = {table.stage for format in known for table in format.steps if table.together}
    group = 0
    current: list[ImportedSpeech] = []
    for said in transcript.speeches:
        beside = all(each.stage == said.stage and each.speaker != said.speaker for each in current)
        if not (said.stage in together and beside):
            group, current = group + 1, []
        current.append(said)
        yield group
