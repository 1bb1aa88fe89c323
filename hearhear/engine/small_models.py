"""How requests are shaped for demonstration models.

Such a model reads slowly, follows only the plainest instruction, and sides with whatever it read
last. So a speaker sees the debate as a chat in which the assistant's turns are its own, is told its
side as a plain claim, and has its first words put in its mouth. Each seat's chat only grows, so the
runtime reads a speech once.

The prompts are roles/small/*.md. One named after a stage stands in for that stage's instruction;
its line that starts with "> " is how the reply begins.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hearhear.engine.claims import claims
from hearhear.engine.log import Speech
from hearhear.engine.material import inline
from hearhear.engine.plan import Plan, Seat, Step
from hearhear.engine.ports import Request, Turn
from hearhear.engine.templates import fill, placeholders

DEMONSTRATION_PARAMETERS = 3_000_000_000
"""A model with fewer parameters than this is a demonstration."""

_CODE_TOKENS = 400
_LONGEST_SPOKEN_CLAIM = 160
_QUOTED = re.compile(r"^<(?P<tag>\w+)\b[^>\n]*>\n(?P<text>.*?)\n</(?P=tag)>$", re.M | re.DOTALL)


class _Cue(NamedTuple):
    instruction: str
    """Empty where the format's own is to be used."""
    begin: str


def speech_words(usual: int) -> int:
    return min(usual, max(40, usual * 2 // 5), 100)


def speech_request(plan: Plan, step: Step, heard: Sequence[Speech], usual: Request) -> Request:
    """`usual` is what a capable model would get: the brief, any summary, `heard`, and the task."""
    seat = plan.seat(step.seat)
    *earlier, task = (turn.text for turn in usual.turns)
    split = len(earlier) - len(heard)
    said = {
        s.step: _QUOTED.sub(r"\g<text>", text)
        for s, text in zip(heard, earlier[split:], strict=True)
    }
    steps = {each.id: each for each in plan.steps}
    # Of speeches written at once, a seat had given its own before it heard the others.
    order = sorted(heard, key=lambda s: (steps[s.step or step.id].group, s.seat != seat.id))

    turns = [Turn("user", text) for text in _material(*earlier[:split])]
    opposed = False
    for speech in order:
        if speech.seat == seat.id:
            asked = _cue(plan, steps[speech.step or step.id], opposed).instruction
            turns.append(Turn("user", asked or f"Give your {speech.stage}."))
            turns.append(Turn("assistant", said[speech.step]))
        else:
            opponent = _opposes(plan, seat, speech)
            opposed |= opponent
            name = inline(plan.seat(speech.seat).title)
            label = "Your opponent" if opponent and len(plan.sides) == 2 else name
            turns.append(Turn("user", f"{label} said: {said[speech.step]}"))

    cue = _cue(plan, step, opposed)
    turns += [Turn("user", text) for text in _material(task)]
    if any(found["tag"] == "draft" for found in _QUOTED.finditer(task)):
        turns.append(Turn("user", _worded(plan, step, "small/rewrite")))
    turns.append(Turn("user", cue.instruction or _QUOTED.sub("", task).strip()))
    system = _worded(plan, step, "small/advocate" if seat.side else "small/neutral")
    language = plan.options.language or "English"
    if not re.match(r"(?i)en(glish)?\b", language):
        system += f" Write in {inline(language)}."
        return replace(usual, system=system, turns=tuple(turns))
    # It ignores a limit in words, so this is what ends most speeches.
    tokens = step.words * 3 // 2 + 15 + (_CODE_TOKENS if step.code else 0)
    return Request(
        system, tuple(turns), min(tokens, usual.max_tokens), usual.temperature, begin=cue.begin
    )


def _material(*texts: str) -> Iterator[str]:
    """The quoted parts, less the markup and any rejected draft: a small model copies both."""
    for text in texts:
        for found in _QUOTED.finditer(text):
            if found["tag"] not in ("side", "draft"):
                yield f"{found['tag'].capitalize()}: {found['text']}"


def _opposes(plan: Plan, seat: Seat, speech: Speech) -> bool:
    if seat.side is None or speech.side in (None, seat.side):
        return False
    stance = plan.side(seat.side).stance
    return stance is None or stance != plan.side(speech.side or "").stance


def _cue(plan: Plan, step: Step, opposed: bool) -> _Cue:
    sided = plan.seat(step.seat).side is not None
    stage = f"small/{'code-' if step.code else ''}{step.stage.lower().replace(' ', '-')}"
    if stage in plan.prompts and sided == bool(
        {"claim", "side"} & placeholders(plan.prompts[stage])
    ):
        return _read_cue(_worded(plan, step, stage))
    if not sided or step.code:
        return _Cue("", "")
    cue = _read_cue(_worded(plan, step, "small/rebuttal" if opposed else "small/opening"))
    return cue if step.prompt.startswith("stages/") else cue._replace(instruction="")


def _read_cue(text: str) -> _Cue:
    instruction, _, begin = text.partition("\n> ")
    return _Cue(instruction.strip(), begin)


def _worded(plan: Plan, step: Step, prompt: str) -> str:
    seat = plan.seat(step.seat)
    values = {"title": inline(seat.title), "words": step.words, "topic": inline(plan.topic)}
    if seat.side:
        side = plan.side(seat.side)
        claim = side.claim.rstrip(".")
        if side.stance:
            pro, con = claims(plan.topic)
            claim = pro if side.stance == "for" else con
            if len(claim) > _LONGEST_SPOKEN_CLAIM:
                claim = f"I am {side.stance} this motion"
        values |= {"side": inline(side.label), "claim": inline(claim[:1].upper() + claim[1:])}
    return fill(plan.prompts[prompt], **values)
