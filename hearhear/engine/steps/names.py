"""Names made up to suit the topic, for the speakers whom nobody has named."""

from typing import Annotated

from hearhear.engine.ports import Request, Turn
from hearhear.engine.state.framing import framing_of
from hearhear.engine.state.log import Casting, Framing
from hearhear.engine.state.plan import Plan, Seat, Step
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.asking import is_judge
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import StepForm, one_each, short
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import inline, quoted

_LONGEST_NAME = 40


def _unnamed(plan: Plan) -> list[Seat]:
    countries = {side.id for side in plan.sides if side.country}
    return [
        seat
        for seat in plan.seats
        if plan.options.generate_names
        and not (seat.named or seat.side in countries or is_judge(plan, seat.id))
    ]


def keys_to_name(plan: Plan) -> str:
    return ", ".join(f"{seat.id} is {inline(seat.title)}" for seat in _unnamed(plan))


def shape(plan: Plan) -> type[StepForm]:
    name = Annotated[str, short(_LONGEST_NAME, "A person's name.")]
    return one_each("Names", [seat.id for seat in _unnamed(plan)], name)


async def cast(context: StepContext, step: Step) -> None:
    """The names come with the framing. Without that, they take a call of their own."""
    plan, saw = context.plan, len(context.log)
    framing = framing_of(context.log) or Framing()
    offered, model = framing.names, framing.model
    if not offered and (keys := keys_to_name(plan)):
        system = fill(plan.prompts["casting/names"], keys=keys, language=prompting.language(plan))
        topic = (Turn("user", quoted("topic", plan.topic)),)
        request = Request(system, topic, 50 + 30 * len(_unnamed(plan)))
        reply = await context.tools.models.fill(plan.model, request, shape(plan))
        offered, model = reply.value.model_dump(by_alias=True), reply.model
    taken = {seat.persona.name.casefold() for seat in plan.seats}
    names = {}
    for id, given in offered.items():
        # A seat keeps its own name rather than take one that is empty or someone else's.
        plain = "".join(
            c for c in given if c.isalnum() or c.isspace() or c in ".'’-·" or ord(c) > 0x2FF
        )
        plain = " ".join(filter(str.isprintable, plain.split()))[:_LONGEST_NAME].strip()
        if plain and plain.casefold() not in taken:
            names[id] = plain
            taken.add(plain.casefold())
    await context.answer(step, Casting(names=names, model=model), saw)
