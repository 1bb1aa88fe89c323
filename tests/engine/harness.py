"""A debate in memory, run by the real engine and model pool on a scripted model."""

import asyncio
import re

from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.planning.planner import make_plan
from hearhear.engine.ports import Tools
from hearhear.engine.running import advance
from hearhear.engine.state.due import status
from hearhear.engine.state.framing import framed
from hearhear.engine.state.log import Note, read_entry
from hearhear.engine.state.options import Options
from hearhear.engine.state.order import running_order
from testkit.standins.scripted import ScriptedModel, prompt_of, scripted_caller
from tests.engine.judging.debates import form, speeches_in

TOPIC = "Should cities ban cars downtown?"
CATALOG = Catalog()
NEEDED = {"summit": {"seats": ("USA", "China", "France")}, "decision": {"seats": ("Tram", "Bus")}}


class Harness:
    """It is the debate's Journal too."""

    def __init__(self, plan, model, tools, log=()):
        self.plan, self.model, self.tools, self.log = framed(plan, log), model, tools, tuple(log)
        self.previews = []
        self._news = asyncio.Event()

    @classmethod
    async def open(
        cls, model=None, *, others=None, catalog=CATALOG, tools=None, meter=None, **options
    ):
        model = model if isinstance(model, ScriptedModel) else ScriptedModel(model)
        caller = scripted_caller(model, others, meter=meter)
        options = {"topic": TOPIC, **NEEDED.get(options.get("format"), {}), **options}
        plan = await make_plan(Options(**options), catalog, caller)
        return cls(plan, model, Tools(caller, **(tools or {})))

    @classmethod
    async def held(cls, model=None, **options):
        harness = await cls.open(model, **options)
        await harness.run()
        return harness

    def restarted(self, entries=None):
        """As another process would find it: through JSON, and with only the first `entries`."""
        plan = self.plan.model_validate_json(self.plan.model_dump_json())
        log = [read_entry(entry.model_dump_json()) for entry in self.log[:entries]]
        return Harness(plan, self.model, self.tools, log)

    async def run(self):
        return await advance(self.plan, self, self.tools)

    async def append(self, entry):
        await asyncio.sleep(0)
        if not entry.step or all(
            (e.step, e.attempt) != (entry.step, entry.attempt) for e in self.log
        ):
            self.log += (entry.model_copy(update={"number": len(self.log) + 1}),)
            self.plan = framed(self.plan, self.log)

    async def add(self, entry):
        """Append as someone outside the runner."""
        await self.append(entry)
        self._news.set()

    async def note(self, text):
        await self.add(Note(member="m1", name="Quentin", text=text))

    def preview(self, step, text):
        self.previews.append((step, text()))

    async def changed(self):
        await self._news.wait()
        self._news.clear()

    @property
    def status(self):
        return status(self.plan, self.log)

    @property
    def shown(self):
        return running_order(self.plan, self.log)

    @property
    def speeches(self):
        return [entry for entry in self.shown if entry.kind == "speech"]

    @property
    def turns(self):
        return [(speech.seat, speech.stage) for speech in self.speeches]

    def entries(self, kind):
        return [entry for entry in self.log if entry.kind == kind]

    def prompts(self, *words):
        """The prompts whose last part holds all of `words`."""
        asked = (r for r in self.model.requests if all(w in r.turns[-1].text for w in words))
        return [prompt_of(request) for request in asked]


def unframed(script):
    """A model that fails to frame the topic, so that names and searches take their own calls."""
    model = ScriptedModel(script)
    model.framing = "No idea."
    return model


def asks_for(request, key):
    return key in (request.schema or {}).get("properties", {})


def seat_of(request):
    """The title in "Your seat: …"."""
    found = re.search(
        r"Your seat: (?:the \w+ of )?([^.,]+?)(?: at a summit| of a|[.,])", request.turns[-1].text
    )
    return found and found[1]


def well_behaved(request):
    """The default reply, except that every check passes and no speaker points are level."""
    if asks_for(request, "claims"):
        return {"claims": []}
    if asks_for(request, "result"):
        return {"reason": "Nothing is at fault.", "result": "passed"}
    if asks_for(request, "speakers"):
        # Each side gets the same points in every reading, and no two are level.
        order = list(dict.fromkeys(who[0] for _, who, _ in sorted(speeches_in(request))))
        ballot = form(request, "A", high=5)
        points = {who: mark + order.index(who[0]) for who, mark in ballot["speakers"].items()}
        return ballot | {"speakers": points}
    return None
