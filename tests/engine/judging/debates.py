"""Debates that are ready for a ballot, and judges with known habits."""

import re

from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.judging.ruling import rule
from hearhear.engine.planning.planner import make_plan
from hearhear.engine.state.log import Announcement, Speech
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import Rubric
from testkit.standins.scripted import ScriptedModel, prompt_of, scripted_caller

CATALOG = Catalog()
CRITERIA = tuple(Rubric().criteria)
TOPIC = "Should cities ban cars downtown?"


def appended(log, *entries):
    numbered = (e.model_copy(update={"number": len(log) + n}) for n, e in enumerate(entries, 1))
    return (*log, *numbered)


async def spoken(texts=(), others=None, topic=TOPIC, catalog=CATALOG, **options):
    """A plan, and a log of its speeches: `texts` in order, and then ones that name their side."""
    caller = scripted_caller(others=others)
    plan = await make_plan(Options(topic=topic, **options), catalog, caller)
    # Left unframed, as when framing fails, so that the entries' numbers start at the topic.
    steps = [s for s in plan.steps if s.returns != "framing"]
    plan = plan.model_copy(
        update={"steps": (steps[0].model_copy(update={"needs": ()}), *steps[1:])}
    )
    texts, log = list(texts), appended((), Announcement(step="announcement", text=topic))
    for step in plan.steps:
        if step.returns == "speech" and not step.concludes:
            seat = plan.seat(step.seat)
            text = texts.pop(0) if texts else f"The case of side-{seat.side}, part {len(log)}."
            author = {"member": seat.human.member} if seat.human else {"model": seat.model}
            fields = {"speaker": seat.persona.name, "side": seat.side, "stage": step.stage}
            log = appended(log, Speech(step=step.id, seat=seat.id, text=text, **fields, **author))
    return plan, log


async def ruled(plan, log, judge, index=0, ruling=0):
    """The ballot of the plan's `index`th judge, played by a script or a ScriptedModel."""
    step = [step for step in plan.steps if step.returns == "ballot"][index]
    model = judge if isinstance(judge, ScriptedModel) else ScriptedModel(judge)
    caller = scripted_caller(model, {plan.seat(step.seat).model: model})
    ballot = await rule(plan, log, step.seat, ruling, caller)
    return ballot.model_copy(update={"step": step.id, "attempt": ruling, "saw": len(log)})


def speeches_in(request):
    """(number, speaker, text), in the order shown."""
    found = re.findall(
        r'<speech(?: number="(\d+)")? speaker="(\w+)"[^>]*>\n(.*?)\n</speech>',
        prompt_of(request),
        re.S,
    )
    return [(int(number or 0), speaker, text) for number, speaker, text in found]


def label_of(request, words):
    """The side whose speech holds `words`."""
    return next(speaker[0] for _, speaker, text in speeches_in(request) if words in text)


def form(request, favourite, high=8, low=5, **fields):
    """A whole ballot that favours the side with the label `favourite`."""
    if "better_side" in request.schema["properties"]:
        allowed = request.schema["properties"]["better_side"]["enum"]
        chosen = favourite if favourite in allowed else allowed[0]
        return {"reason": f"[{chosen}] had the last sound word.", "better_side": chosen}
    shapes = request.schema["$defs"]
    points = {
        name.lower(): {
            label: mark["maximum"] - 10 + (high if label[0] == favourite else low)
            for label, mark in shapes[name]["properties"].items()
        }
        for name in ("Speakers", "Replies")
        if name in shapes
    }
    marks = {
        label: dict.fromkeys(CRITERIA, high if label == favourite else low)
        | {"strength": f"[{label}] was thorough."}
        for label in shapes["Sides"]["properties"]
    }
    return {
        "clashes": [],
        "arguments": [],
        "fallacies": [],
        "sides": marks,
        **points,
        "advice": {
            label: f"[{label}] should cite more." for label in shapes["Advice"]["properties"]
        },
        "reason": f"[{favourite}] carried the debate.",
        "reason_favours": favourite,
    } | fields


def favouring(words, **fields):
    """A judge that knows its favourite by what it said, wherever that side sits."""
    return lambda request: form(request, label_of(request, words), **fields)


def clash(taken_by, *quotations, issue="Cost", why="It went unanswered."):
    cited = [{"speech": speech, "quote": quote} for speech, quote in quotations]
    return {"issue": issue, "quotations": cited, "why": why, "taken_by": taken_by}


def argument(made_by, text, speech, quote, fate="ignored"):
    said = {"made_by": made_by, "argument": text, "speech": speech, "quote": quote}
    return said | {"reply": "", "fate": fate}
