"""The parts of a seat's prompt. All seats share the first parts, which only ever grow."""

from collections.abc import Iterator, Sequence

from hearhear.engine.results.scores import FOR, leaning_scale, running_score
from hearhear.engine.state import casting
from hearhear.engine.state.floor import chosen_questions
from hearhear.engine.state.log import Log, Speech
from hearhear.engine.state.plan import Plan, Step
from hearhear.engine.state.progress import visible_speeches
from hearhear.engine.text.languages import language_name
from hearhear.engine.text.prose import with_numbers_of
from hearhear.engine.text.templates import SHOWN, fill, fill_translated
from hearhear.engine.text.untrusted import inline, quoted
from hearhear.engine.values import Source
from hearhear.i18n import pgettext


def brief(plan: Plan, log: Log) -> str:
    """What the debate is about."""
    parts = [quoted("topic", plan.topic)]
    if plan.options.context:
        parts.append(quoted("context", plan.options.context))
    parts += [quoted("side", side.claim, name=side.label) for side in plan.sides]
    if sources := evidence(log):
        parts += [numbered(sources), plan.prompts["evidence/citing"]]
    return "\n\n".join(parts)


def evidence(log: Log) -> tuple[Source, ...]:
    return next((entry.sources for entry in log if entry.kind == "evidence"), ())


def numbered(sources: Sequence[Source]) -> str:
    lines = (f"[{n}] {s.title} ({s.url}): {s.snippet}" for n, s in enumerate(sources, 1))
    return quoted("evidence", "\n".join(lines))


def spoken(plan: Plan, speech: Speech, sources: Sequence[Source]) -> str:
    """A speech under its seat's title. Names stay out, so that speakers cannot pass them on."""
    text = with_numbers_of(speech.text, speech.sources, sources)
    return quoted("speech", text, by=plan.seat(speech.seat).title, stage=speech.stage)


def notes(log: Log) -> list[str]:
    """What members have added: their notes, and the questions that the sides must answer."""
    asked = [quoted("question", each.text) for each in chosen_questions(log)]
    return [quoted("note", entry.text) for entry in log if entry.kind == "note"] + asked


def task(plan: Plan, log: Log, step: Step, instruction: str) -> str:
    """The prompt's last part: what this seat alone knows, who it is, and what it must do now."""
    seat = plan.seat(step.seat)
    persona = casting.persona(plan, log, seat.id)
    manner = fill(plan.prompts["frame/persona"], name=inline(persona.name), voice=persona.voice)
    parts = [
        *_forfeits(plan, log),
        *_memories(log, step),
        *_scores(plan, log, step),
        instruction_for(plan, step, seat.role),
        manner if step.returns not in ("memo", "field") and (persona.voice or seat.named) else "",
        *(
            _for_a_speech(plan, log, step, instruction)
            if step.returns == "speech"
            else [instruction]
        ),
    ]
    return "\n\n".join(filter(None, parts))


def instruction_for(plan: Plan, step: Step, prompt: str) -> str:
    """One of the plan's prompts, filled in for the step."""
    seat = plan.seat(step.seat)
    shown = prompt in SHOWN
    return (fill_translated if shown else fill)(
        plan.prompts[prompt],
        title=inline(seat.shown_title if shown else seat.title),
        side=inline(plan.side(seat.side).label) if seat.side else "",
        stage=pgettext("stage", step.stage) if shown else step.stage,
        round=step.round,
        rounds=plan.rounds,
        words=step.words,
    )


def language(plan: Plan) -> str:
    return inline(language_name(plan.language or plan.prompts["frame/language"]))


def _for_a_speech(plan: Plan, log: Log, step: Step, instruction: str) -> Iterator[str]:
    """The seat's own claim comes last, since a mid-sized model loses it if it is further up.

    A plan from an earlier release has none of these prompts.
    """
    prompts, side = plan.prompts, plan.seat(step.seat).side
    yield prompts.get(f"styles/{plan.options.style}", "")
    if side is None or plan.side(side).country:
        yield instruction
        yield _level(plan, side) if side else ""
        return
    heard = () if step.examines else visible_speeches(plan, log, step)
    if any(each.member and each.side != side for each in heard):
        yield prompts.get("frame/person", "")
    yield instruction
    yield _level(plan, side)
    reminder = (
        prompts.get("frame/claim", "")
        and prompts["frame/examination-claim" if step.examines else "frame/claim"]
    )
    yield fill(reminder, claim=quoted("claim", plan.side(side).claim))


def _level(plan: Plan, side: str) -> str:
    """A model that is only a person's partner argues as usual."""
    with_people = {seat.side for seat in plan.seats if seat.human}
    level = plan.prompts.get(f"difficulty/{plan.options.difficulty}", "")
    return "" if with_people == {side} else level


def _forfeits(plan: Plan, log: Log) -> list[str]:
    """Without the cause: only a person can run out of time."""
    titles = (plan.seat(entry.seat).title for entry in log if entry.kind == "forfeit")
    return [quoted("forfeit", "Has left the debate.", by=title) for title in titles]


def _memories(log: Log, step: Step) -> list[str]:
    own = {entry.stage: entry for entry in log if entry.kind == "memo" and entry.seat == step.seat}
    return [quoted("memory", memo.text, of=memo.stage) for memo in own.values()]


def _scores(plan: Plan, log: Log, step: Step) -> list[str]:
    """Only those that the step waited for, so that its prompt does not depend on a race."""
    scores = tuple(entry for entry in log if entry.kind == "score" and entry.step in step.needs)
    running = running_score(plan, scores)
    if running is None:
        return []
    if running.leaning:
        lines = [f"{running.latest[FOR]:g} ({leaning_scale(plan)})"]
    else:
        ranked = sorted(running.latest.items(), key=lambda item: -item[1])
        lines = [f"{plan.side(side).label}: {value:g}" for side, value in ranked]
    of = "all the judges' scores" if step.standings else "your own scores so far"
    return [quoted("standings", "\n".join(lines), mean_of=of)]
