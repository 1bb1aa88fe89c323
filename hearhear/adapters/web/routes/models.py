"""Lists formats and personas, and tests or switches the default model."""

from collections.abc import Awaitable, Callable

from fastapi import APIRouter

from hearhear.adapters.web.bodies import ModelChoice
from hearhear.adapters.web.context import RequestContext
from hearhear.adapters.web.views import View
from hearhear.engine.errors import InputError, ModelError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.formats.schema import Format
from hearhear.engine.planning.seating import seat_everyone
from hearhear.engine.planning.sides import make_sides
from hearhear.engine.ports import Address, ModelInfo
from hearhear.engine.state.options import Options
from hearhear.i18n import _

router = APIRouter(tags=["server"])


class CurrentModel(View):
    model: str
    """`provider:name`."""
    notice: str = ""


class ModelInUse(CurrentModel):
    addresses: dict[str, Address]
    """By provider. Calls go to `switched`, if set. A key sent alone goes to `configured`."""


class SideView(View):
    id: str
    label: str


class SeatView(View):
    id: str
    title: str
    name: str


class FormatView(View):
    name: str
    summary: str
    rounds: int | None
    """The default. Null where rounds make no difference."""
    needs_seats: bool
    decides: bool
    """It ends in a decision memo, and finds its own options where `seats` is left out."""
    judges_transcripts: bool
    sides: list[SideView]
    seats: list[SeatView]


class Formats(View):
    formats: list[FormatView]
    styles: list[str]


class PersonaView(View):
    name: str
    avatar: str


class Personas(View):
    personas: list[PersonaView]


@router.post("/set_model")
async def set_model(context: RequestContext, choice: ModelChoice) -> CurrentModel:
    """Switch the default model, if it can be called. Nothing changes if it cannot."""
    return await _apply(context.bot.models.switch, choice)


@router.post("/api/v1/model/test")
async def test_model(context: RequestContext, choice: ModelChoice) -> CurrentModel:
    """Make one tiny call, and change nothing."""
    return await _apply(context.bot.models.probe, choice)


@router.get("/api/v1/model")
async def get_model(context: RequestContext) -> ModelInUse:
    models = context.bot.models
    return ModelInUse(model=models.resolve(None), addresses=models.addresses())


@router.get("/api/v1/formats")
async def list_formats(context: RequestContext) -> Formats:
    catalog = context.bot.catalog
    return Formats(
        formats=[_format_view(format, catalog) for format in catalog.formats()],
        styles=catalog.styles(),
    )


@router.get("/api/v1/personas")
async def list_personas(context: RequestContext) -> Personas:
    personas = context.bot.catalog.personas().values()
    return Personas(personas=[PersonaView(name=each.name, avatar=each.avatar) for each in personas])


async def _apply(action: Callable[..., Awaitable[ModelInfo]], choice: ModelChoice) -> CurrentModel:
    try:
        info = await action(
            choice.model, api_key=choice.key, base_url=choice.base_url, reset=choice.reset
        )
    except ModelError as error:
        # The caller chose the model, its key and its address, so the fault is in the request.
        raise InputError(error.args[0], "model") from None
    return CurrentModel(model=info.spec, notice=info.shown_notice)


def _format_view(format: Format, catalog: Catalog) -> FormatView:
    options = Options(topic=format.name)
    sides = () if format.sides_from else make_sides(format, options, catalog)
    placed = seat_everyone(format, sides, options, catalog.personas())
    seats = [each.seat for each in placed if sides or not each.table.each_side]
    return FormatView(
        name=format.name,
        summary=_(format.summary),
        rounds=format.rounds if format.repeats else None,
        needs_seats=format.sides_from is not None,
        decides=format.decides,
        judges_transcripts=not format.sides_from
        and any(s.returns == "ballot" for s in format.steps),
        sides=[SideView(id=side.id, label=side.label) for side in sides],
        seats=[SeatView(id=seat.id, title=seat.title, name=seat.persona.name) for seat in seats],
    )
