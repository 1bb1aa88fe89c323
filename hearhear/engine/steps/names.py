"""Names made up to suit the topic, for the speakers whom nobody has named."""

from typing import Annotated

from hearhear.engine.ports import Request, Turn
from hearhear.engine.state.log import Casting
from hearhear.engine.state.plan import Step
from hearhear.engine.steps.shared import prompting
from hearhear.engine.steps.shared.asking import is_judge
from hearhear.engine.steps.shared.context import StepContext
from hearhear.engine.steps.shared.forms import one_each, short
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import inline, quoted

_LONGEST_NAME = 40


async def cast(context: StepContext, step: Step) -> None:
    plan, saw = context.plan, len(context.log)
    countries = {side.id for side in plan.sides if side.country}
    seats = [
        seat
        for seat in plan.seats
        if not (seat.named or seat.side in countries or is_judge(plan, seat.id))
    ]
    if not seats:
        await context.answer(step, Casting(names={}), saw)
        return
    keys = ", ".join(f"{seat.id} is {inline(seat.title)}" for seat in seats)
    system = fill(plan.prompts["casting/names"], keys=keys, language=prompting.language(plan))
    name = Annotated[str, short(_LONGEST_NAME, "A person's name.")]
    request = Request(system, (Turn("user", quoted("topic", plan.topic)),), 50 + 30 * len(seats))
    shape = one_each("Names", [seat.id for seat in seats], name)
    reply = await context.tools.models.fill(plan.model, request, shape)
    taken = {seat.persona.name.casefold() for seat in plan.seats}
    names = {}
    for id, given in reply.value.model_dump(by_alias=True).items():
        # A seat keeps its own name rather than take one that is empty or someone else's.
        plain = "".join(
            c for c in given if c.isalnum() or c.isspace() or c in ".'’-·" or ord(c) > 0x2FF
        )
        plain = " ".join(filter(str.isprintable, plain.split()))[:_LONGEST_NAME].strip()
        if plain and plain.casefold() not in taken:
            names[id] = plain
            taken.add(plain.casefold())
    await context.answer(step, Casting(names=names, model=reply.model), saw)
