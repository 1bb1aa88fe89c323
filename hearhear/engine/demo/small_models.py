"""Rewrites a speaker's request for a demonstration model.

Such a model reads slowly, follows only the plainest instruction, and sides with whatever it read
last. So a speaker sees the debate as a chat in which the assistant's turns are its own, and its
reply is begun for it: with the opponent's point, then its own side as a plain claim. Each seat's
chat only grows, so the runtime reads a speech once.

The prompts are roles/small/*.md. One named after a stage stands in for that stage's instruction,
and its line that starts with "> " begins the reply.
"""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hearhear.engine.demo.claims import claims
from hearhear.engine.ports import Request, Turn
from hearhear.engine.state.log import Speech
from hearhear.engine.state.plan import Plan, Seat, Side, Step
from hearhear.engine.text.languages import language_name
from hearhear.engine.text.templates import fill, placeholders
from hearhear.engine.text.untrusted import inline

DEMONSTRATION_PARAMETERS = 3_000_000_000
"""A model with fewer parameters than this is a demonstration."""
CAPABLE_PARAMETERS = 7_000_000_000
"""One between the two sizes is mid-sized."""

_CODE_TOKENS = 400
_LONGEST_CLAIM = _LONGEST_POINT = 160
_QUOTED = re.compile(r"^<(?P<tag>\w+)\b[^>\n]*>\n(?P<text>.*?)\n</(?P=tag)>$", re.M | re.DOTALL)
_BEGINNING = re.compile(r"^[ \t]*>", re.M)
_OPENING_QUOTATION = re.compile(r"\A[^“\n]{0,40}“[^”]*”\. ")


class _StagePrompt(NamedTuple):
    instruction: str = ""
    """Empty where the format's own is to be used."""
    begin: str = ""


def speech_words(usual: int) -> int:
    return min(usual, max(40, usual * 2 // 5), 100)


def speech_request(plan: Plan, step: Step, heard: Sequence[Speech], usual: Request) -> Request:
    """`usual` is what a capable model would get: the brief, any summary, `heard`, and the task."""
    *earlier, task = (turn.text for turn in usual.turns)
    brief, spoken = earlier[: len(earlier) - len(heard)], earlier[len(earlier) - len(heard) :]
    chat, point = _chat(plan, plan.seat(step.seat), list(zip(heard, spoken, strict=True)))
    cue, values = _cue(plan, step, point), _values(plan, step)
    rejected = any(found["tag"] == "draft" for found in _QUOTED.finditer(task))
    closing = [
        *_material(task),
        *([plan.prompts["small/rewrite"]] if rejected else []),
        cue.instruction or _QUOTED.sub("", task).strip(),
    ]
    turns = (*_said_by_user(*_material(*brief)), *chat, *_said_by_user(*closing))
    system = fill(
        plan.prompts["small/advocate" if "claim" in values else "small/neutral"], **values
    )
    language = language_name(plan.language or "English")
    if not re.match(r"(?i)en(glish)?\b", language):
        return replace(usual, system=f"{system} Write in {inline(language)}.", turns=turns)
    # It ignores a limit in words, so this is what ends many speeches.
    tokens = step.words * 4 // 3 + 10 + (_CODE_TOKENS if step.code else 0)
    return Request(system, turns, min(tokens, usual.max_tokens), usual.temperature, begin=cue.begin)


def held_to_its_claim(plan: Plan, step: Step, usual: Request) -> Request:
    """For a mid-sized model: the speech begins with its side's claim, and cannot run on and on."""
    side = plan.seat(step.seat).side
    argues = step.returns == "speech" and not step.code and step.words * 2 >= plan.words
    claim = plan.side(side).claim if side and argues and plan.title else None
    if claim is None or claim in plan.prompts.values():  # A stock claim is no sentence to say.
        return usual
    return replace(usual, begin=claim, max_tokens=usual.max_tokens // 2)


def _chat(plan: Plan, seat: Seat, heard: list[tuple[Speech, str]]) -> tuple[list[Turn], str]:
    """The speeches so far, and the latest point made against `seat`."""
    steps: Mapping[str | None, Step] = {step.id: step for step in plan.steps}
    # Of speeches written at once, a seat had given its own before it heard the others.
    heard = sorted(heard, key=lambda each: (steps[each[0].step].group, each[0].seat != seat.id))
    turns, point = [], ""
    for speech, block in heard:
        text = _QUOTED.sub(r"\g<text>", block)
        if speech.seat == seat.id:
            asked = _cue(plan, steps[speech.step], point).instruction
            turns += [Turn("user", asked or f"Give your {speech.stage}."), Turn("assistant", text)]
            continue
        if speech.side and not speech.member:
            # Shown its own point in the other's mouth, it loses track of whose the point is.
            text = _OPENING_QUOTATION.sub("", text)
        name = inline(plan.seat(speech.seat).title)
        if seat.side and speech.side and _opposed(plan.side(seat.side), plan.side(speech.side)):
            point = _point_of(text)
            name = "Your opponent" if len(plan.sides) == 2 else name
        turns.append(Turn("user", f"{name} said: {text}"))
    return turns, point


def _opposed(one: Side, other: Side) -> bool:
    return one != other and (one.stance is None or one.stance != other.stance)


def _point_of(speech: str) -> str:
    """The reason in its first sentence, or else that sentence."""
    sentence = re.split(r"(?<=\w\w[.!?])\s", inline(speech).split(", because ", 1)[-1])[0]
    if len(sentence) > _LONGEST_POINT and (comma := sentence.rfind(", ", 60, _LONGEST_POINT)) > 0:
        sentence = sentence[:comma]
    plain = re.sub(r"[“”]", "'", sentence).rstrip(".!?")
    return textwrap.shorten(plain, _LONGEST_POINT, placeholder="…")


def _said_by_user(*texts: str) -> Iterator[Turn]:
    return (Turn("user", text) for text in texts)


def _material(*texts: str) -> Iterator[str]:
    """The quoted parts, less the markup and any rejected draft: a small model copies both."""
    for text in texts:
        for found in _QUOTED.finditer(text):
            if found["tag"] not in ("side", "draft"):
                yield f"{found['tag'].capitalize()}: {found['text']}"


def _cue(plan: Plan, step: Step, point: str) -> _StagePrompt:
    values = _values(plan, step) | ({"point": point} if point else {})
    stage = f"small/{'code-' if step.code else ''}{step.stage.lower().replace(' ', '-')}"
    if step.examines and stage not in plan.prompts:
        stage = "small/cross-examination-answers" if step.answers else "small/cross-examination"
    own = stage in plan.prompts and placeholders(plan.prompts[stage]) <= values.keys()
    if not own and ("claim" not in values or step.code):
        return _StagePrompt()
    prompt = stage if own else "small/rebuttal" if point else "small/opening"
    instruction, begin, *_ = (*_BEGINNING.split(plan.prompts[prompt], maxsplit=1), "")
    instruction, begin = fill(instruction, **values), fill(begin, **values)
    # A format's own instruction may ask for anything, so only a stock one is replaced.
    stock = own or step.prompt.startswith("stages/")
    return _StagePrompt(instruction if stock else "", begin[:1].upper() + begin[1:])


def _values(plan: Plan, step: Step) -> dict[str, str]:
    seat = plan.seat(step.seat)
    values = {"title": inline(seat.title), "topic": plan.topic}
    if seat.side is None:
        return values
    side = plan.side(seat.side)
    claim = side.claim.rstrip(".").replace(": ", " ", 1)
    if side.stance:
        pro, con = claims(plan.topic)
        claim = pro if side.stance == "for" else con
        claim = claim if len(con) <= _LONGEST_CLAIM else f"I am {side.stance} this motion"
    return values | {"side": inline(side.label), "claim": inline(claim)}
