"""Estimates the calls and tokens that a plan takes, without calling a model."""

from collections import defaultdict
from collections.abc import Iterator

from hearhear.engine.planning.step_graph import steps_without_a_call
from hearhear.engine.state.due import due
from hearhear.engine.state.log import Log
from hearhear.engine.state.plan import UNSPOKEN, Plan, Step
from hearhear.engine.state.progress import Progress
from hearhear.engine.values import Usage, estimate_tokens

_TOKENS_A_WORD = 1.55
_USUAL_SHARE = 7 / 8
"""`estimate_tokens` errs high, so that prompts fit. Most text takes this share of its count."""
_MARKUP = 20
"""The tags around a speech, a side or a note."""
_CODE = 500
_EVIDENCE = 1_800
"""Twelve search results."""
_REPLIES = {"ballot": 1_050, "profile": 350, "strategy": 250}
_SHORT_REPLY = 120
"""Any other reply in JSON: a score, a check, names or search queries."""


def estimate(plan: Plan, log: Log = ()) -> Usage:
    """What the steps that `log` leaves open will use, if each speech has the length asked for.

    It leaves out rewrites, retries, summaries and a model's hidden reasoning.
    """
    return sum(estimate_by_model(plan, log).values(), Usage())


def estimate_by_model(plan: Plan, log: Log = ()) -> dict[str, Usage]:
    sizes, progress = _Sizes(plan, log), Progress(plan, log)
    again = [step for step in due(plan, log) if step.ruling]
    left = [s for s in plan.steps if s.id not in progress.answered and not progress.passed_over(s)]
    used = defaultdict[str, Usage](Usage)
    for step in (*left, *again):
        model = plan.seat(step.seat).model if step.seat else plan.model
        for read, written in sizes.calls(step):
            used[model] += Usage(
                calls=1, input_tokens=int(read * _USUAL_SHARE), output_tokens=written
            )
    return used


class _Sizes:
    """The tokens in each part of a plan's prompts."""

    def __init__(self, plan: Plan, log: Log) -> None:
        self._plan = plan
        self._topic = _quoted(plan.topic, *(side.claim for side in plan.sides))
        notes = (entry.text for entry in log if entry.kind == "note")
        self._material = _quoted(plan.options.context, *notes) + _EVIDENCE * plan.options.search
        given = {entry.step: entry.text for entry in log if entry.kind == "speech"}
        self._written = {
            step.id: estimate_tokens(given[step.id]) if step.id in given else _reply(step)
            for step in plan.steps
        }

    def calls(self, step: Step) -> Iterator[tuple[int, int]]:
        """The tokens that each of the step's calls reads and writes."""
        plan, reply = self._plan, _reply(step)
        if step.returns in steps_without_a_call(plan.steps) or (
            step.seat and plan.seat(step.seat).human
        ):
            return
        if step.returns == "framing":
            context = min(estimate_tokens(plan.options.context), 1_000)
            yield self._topic + context + self._named("framing/topic", "framing/sides"), reply
            return
        if not step.seat or step.returns == "profile":
            yield self._topic + self._prompts(f"{step.returns}/"), reply
            return
        seat = plan.seat(step.seat)
        read = self._topic + self._material + self._transcript(step)
        read += _quoted(seat.persona.voice) + self._named(seat.role, step.prompt)
        if step.returns == "ballot":
            read += self._named("judge/rules", "judge/ballot", "judge/flow", "judge/marks")
            yield from [(read, reply)] * len(plan.sides)
            return
        if step.decides:
            weighing = (
                read + self._named("decision/rules", "decision/weigh"),
                100 * len(plan.sides),
            )
            yield from [weighing] * len(plan.sides)
            read, reply = read + self._named("decision/memo"), reply + _SHORT_REPLY
        read += self._named("frame/rules", f"{step.returns}/{plan.scale}") + self._memory(step)
        read += self._named("frame/claim", f"styles/{plan.options.style}")
        read += self._named(f"difficulty/{plan.options.difficulty}")
        yield read, reply
        for check in step.checks:
            read = self._topic + self._named(f"{check}/check") + reply
            if check == "facts":
                # With search, what the checker is unsure of is looked up and reviewed again.
                yield from [(read + self._material, 2 * _SHORT_REPLY)] * (1 + plan.options.search)
            else:
                yield read, _SHORT_REPLY

    def _transcript(self, step: Step) -> int:
        seen = [s for s in self._plan.steps if s.returns == "speech" and s.group < step.group]
        if step.sees == "nothing":
            seen = []
        elif step.sees == "others":
            seen = [each for each in seen if each.seat != step.seat]
        elif step.sees == "latest":
            seen = list({each.seat: each for each in seen}.values())
        return sum(self._written[each.id] + _MARKUP for each in seen)

    def _memory(self, step: Step) -> int:
        """A seat is shown its latest private note of each stage."""
        own = (s for s in self._plan.steps if s.seat == step.seat and s.group < step.group)
        latest = {each.stage: each for each in own if each.returns in UNSPOKEN}
        return sum(self._written[each.id] + _MARKUP for each in latest.values())

    def _named(self, *names: str) -> int:
        return sum(estimate_tokens(self._plan.prompts.get(name, "")) for name in names)

    def _prompts(self, folder: str) -> int:
        return self._named(*(name for name in self._plan.prompts if name.startswith(folder)))


def _reply(step: Step) -> int:
    if step.returns in ("speech", "memo"):
        return round(step.words * _TOKENS_A_WORD) + _CODE * step.code
    return _REPLIES.get(step.returns, _SHORT_REPLY)


def _quoted(*texts: str) -> int:
    return sum(estimate_tokens(text) + _MARKUP for text in texts if text)
