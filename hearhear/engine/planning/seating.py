"""Assigns personas, models and people to a format's seats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from hearhear.engine.errors import InputError
from hearhear.engine.formats.schema import Format, PersonaTable, SeatTable, file_key
from hearhear.engine.planning.countries import Country
from hearhear.engine.planning.sides import find_side, free_id, title_of
from hearhear.engine.state.options import HUMAN_AVATAR, ExtraSeat, Human, Options
from hearhear.engine.state.plan import Seat, Side
from hearhear.engine.values import Persona
from hearhear.i18n import _, pgettext, sentences

Personas = Mapping[str, Persona]

_ROSTER = ("ada", "basil", "cleo", "dev", "elif", "femi", "greta", "hiro")


@dataclass(frozen=True)
class AssignedSeat:
    """A seat, with the format's [[seats]] table that it was made from."""

    seat: Seat
    table: SeatTable
    copy: int = 0
    """Seats added like the table's own speak after all the first ones."""

    def changed(self, **fields: object) -> "AssignedSeat":
        return replace(self, seat=self.seat.model_copy(update=fields))


def seat_everyone(
    format: Format, sides: Sequence[Side], options: Options, personas: Personas
) -> list[AssignedSeat]:
    """A seat's model is left empty where it is the debate's own."""
    placed = _from_tables(format, sides, personas, options.cast or 0)
    for extra in options.extra_seats:
        placed.append(_extra(extra, placed, format, sides))
    placed = _with_judge_models(placed, format, options.judge_models)
    for field, chosen in (("names", options.names), ("seat_models", options.seat_models)):
        for id in sorted(chosen.keys() - {each.seat.id for each in placed}):
            ids = ", ".join(each.seat.id for each in placed)
            fault = _('There is no seat "{seat}".', seat=id[:60])
            raise InputError(sentences(fault, _("Choose one of: {ids}.", ids=ids)), field)
    humans = {
        seat: human for key, human in options.humans.items() for seat in _named(key, placed, sides)
    }
    placed = [_as_asked(each, options, humans, personas) for each in placed]
    placed = _without_namesakes(placed, format, personas)
    if options.swap_sides:
        placed = _swapped(placed, sides)
    return [each for each in placed if options.judge or each.table.id not in format.judges]


def persona_of(chosen: str | PersonaTable, personas: Personas) -> Persona:
    return personas[chosen] if isinstance(chosen, str) else Persona(**chosen.model_dump())


def role_of(table: SeatTable) -> str:
    """The key in `Plan.prompts` of the seat's standing instruction."""
    if table.instruction:
        return f"seat:{table.id}"
    return table.role or ("debater" if table.side or table.each_side else "neutral")


def _from_tables(
    format: Format, sides: Sequence[Side], personas: Personas, cast: int
) -> list[AssignedSeat]:
    spare = _spare_personas(format, personas, cast)
    taken = {table.id for table in format.seats if not table.each_side}
    placed = []
    for table in format.seats:
        own = [side for side in sides if table.each_side or side.id == table.side]
        for side in own or (None,):
            title = table.title or (side.label if side else title_of(table.id))
            if side and table.title and table.each_side:
                title = f"{table.title}, {side.label}"
            if side and side.country:
                persona = Persona(name=side.label, avatar=Country(side.country, side.label).flag)
            elif table.persona:
                persona = persona_of(table.persona, personas)
            else:
                persona = personas["judge"] if table.id in format.judges else next(spare)
            seat = Seat(
                id=free_id(side.id, taken) if side and table.each_side else table.id,
                role=role_of(table),
                persona=persona,
                model=table.model or "",
                side=side.id if side else None,
                title=title,
            )
            placed.append(AssignedSeat(seat, table))
    return placed


def _spare_personas(format: Format, personas: Personas, cast: int = 0) -> Iterator[Persona]:
    """The roster in the order of one line-up. The opening pair recurs after 32 line-ups."""
    size = len(_ROSTER)
    first, stride = 3 * cast, (1, 3, 7, 5)[cast // size % 4]
    order = (_ROSTER[(first + stride * n) % size] for n in range(size))
    used = [table.persona for table in format.seats]
    yield from (personas[name] for name in order if name not in used)
    yield from (Persona(name=_("Speaker {number}", number=number)) for number in count(1))


def _another(like: AssignedSeat, placed: Sequence[AssignedSeat]) -> AssignedSeat:
    copy = sum(each.table is like.table and each.seat.side == like.seat.side for each in placed)
    persona = like.seat.persona.model_copy(update={"name": f"{like.seat.persona.name} {copy + 1}"})
    return replace(like, copy=copy).changed(
        id=free_id(like.seat.id, {each.seat.id for each in placed}),
        title=f"{like.seat.title} {copy + 1}",
        persona=persona,
    )


def _extra(
    extra: ExtraSeat, placed: Sequence[AssignedSeat], format: Format, sides: Sequence[Side]
) -> AssignedSeat:
    if extra.role == "judge":
        like = _judges(placed, format, "extra_seats")[0]
    else:
        smallest = min(sides, key=lambda s: sum(p.seat.side == s.id for p in placed), default=None)
        side = find_side(sides, extra.side or (smallest.id if smallest else ""), "extra_seats")
        like = next(each for each in placed if each.seat.side == side.id)
    persona = Persona(name=extra.name, avatar=like.seat.persona.avatar, voice=extra.voice)
    return _another(like, placed).changed(persona=persona, model=extra.model or "", named=True)


def _judges(placed: Sequence[AssignedSeat], format: Format, field: str) -> list[AssignedSeat]:
    if judges := [each for each in placed if each.table.id in format.judges]:
        return judges
    raise InputError(
        _(
            "The {format} format has no judge. Choose one that has.",
            format=pgettext("format", format.name),
        ),
        field,
    )


def _with_judge_models(
    placed: list[AssignedSeat], format: Format, models: Sequence[str]
) -> list[AssignedSeat]:
    """One model serves every judge; further models make a panel."""
    if not models:
        return placed
    if not format.judges:
        # With no judge, the seat that gives the result is the nearest thing to one.
        concluding = {id for step in format.steps if step.concludes for id in step.seats}
        return [p.changed(model=models[0]) if p.table.id in concluding else p for p in placed]
    placed = list(placed)
    judges = [each for each in _judges(placed, format, "judge_models") if not each.copy]
    while len(judges) < len(models):
        judges.append(_another(judges[0], placed))
        placed.append(judges[-1])
    chosen = {judge.seat.id: models[n % len(models)] for n, judge in enumerate(judges)}
    return [each.changed(model=chosen.get(each.seat.id, each.seat.model)) for each in placed]


def _named(typed: str, placed: Sequence[AssignedSeat], sides: Sequence[Side]) -> list[str]:
    """The ids of a side's seats, or of the one seat with that id or title."""
    seats = [each.seat for each in placed if each.seat.side and not each.copy]
    try:
        side = find_side(sides, typed, "humans")
    except InputError:
        if named := [s.id for s in seats if file_key(typed) in (s.id, file_key(s.title))]:
            return named
        raise
    return [seat.id for seat in seats if seat.side == side.id]


def _as_asked(
    placed: AssignedSeat, options: Options, humans: Mapping[str, Human], personas: Personas
) -> AssignedSeat:
    seat = placed.seat
    if human := humans.get(seat.id):
        persona = Persona(name=human.name, avatar=HUMAN_AVATAR)
        return placed.changed(human=human, persona=persona, named=True)
    if name := options.names.get(seat.id):
        persona = personas.get(name.lower()) or seat.persona.model_copy(update={"name": name})
        placed = placed.changed(persona=persona, named=True)
    if model := options.seat_models.get(seat.id):
        placed = placed.changed(model=model)
    return placed


def _without_namesakes(
    placed: list[AssignedSeat], format: Format, personas: Personas
) -> list[AssignedSeat]:
    """Where a name was chosen that a persona already has, the persona's seat gets another."""
    chosen = {each.seat.persona.name.casefold() for each in placed if each.seat.named}
    taken = {each.seat.persona.name.casefold() for each in placed}
    spare = (p for p in _spare_personas(format, personas) if p.name.casefold() not in taken)
    return [
        each.changed(persona=next(spare))
        if not each.seat.named and each.seat.persona.name.casefold() in chosen
        else each
        for each in placed
    ]


def _swapped(placed: Sequence[AssignedSeat], sides: Sequence[Side]) -> list[AssignedSeat]:
    """Each side's speakers move to the next side. A country keeps its name and flag."""
    benches = [[each for each in placed if each.seat.side == side.id] for side in sides]
    depth = min(map(len, benches), default=0)
    moved = {}
    for n, bench in enumerate(benches):
        for here, there in zip(bench[:depth], benches[n - 1], strict=False):
            fields = ["model"] if sides[n].country else ["model", "persona", "human", "named"]
            moved[here.seat.id] = here.changed(**{f: getattr(there.seat, f) for f in fields})
    return [moved.get(each.seat.id, each) for each in placed]
