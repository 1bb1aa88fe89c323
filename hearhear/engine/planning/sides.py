"""The sides of one debate: the format's own, or the countries or options that were named."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.formats.schema import Format
from hearhear.engine.planning.countries import country, find_country
from hearhear.engine.planning.side_words import side_labels
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import TIE, Side
from hearhear.engine.text.templates import fill

_EXAMPLES = {"countries": "United States, China, France", "options": "Build it, Buy it"}
_SHORTHAND = {
    **dict.fromkeys(
        ("pro", "aff", "affirmative", "prop", "proposition", "gov", "government", "for"),
        ("pro", "og"),
    ),
    **dict.fromkeys(("con", "neg", "negative", "opp", "opposition", "against"), ("con", "oo")),
}


def make_sides(format: Format, options: Options, catalog: Catalog) -> tuple[Side, ...]:
    wanted, named = format.sides_from, options.seats
    if wanted is None:
        if named:
            return _two_named(format, named, catalog)
        labels = side_labels(options.language)
        return tuple(
            Side(
                id=side.id,
                label=side.label or labels.get(side.id) or title_of(side.id),
                claim=side.claim or catalog.role(f"sides/{side.stance}"),
                stance=side.stance,
            )
            for side in format.fixed_sides
        )
    if not wanted.least <= len(named) <= wanted.most:
        raise InputError(
            f"The {format.name} format needs {wanted.least} to {wanted.most} {wanted.kind}, and "
            f'got {len(named)}. Name them in `seats`, such as "{_EXAMPLES[wanted.kind]}".',
            "seats",
        )
    taken = {TIE, *(seat.id for seat in format.seats)}
    sides: list[Side] = []
    for name in named:
        found = country(name) if wanted.kind == "countries" else None
        label = found.name if found else " ".join(name.split())
        if any(side.label.casefold() == label.casefold() for side in sides):
            raise InputError(f'"{label}" is named twice in `seats`. Name it once.', "seats")
        claim = fill(catalog.role(f"sides/{wanted.kind}"), side=label)
        code = found.code if found else None
        sides.append(Side(id=free_id(_slug(label), taken), label=label, claim=claim, country=code))
    return tuple(sides)


def rivals_named(topic: str, typed: Collection[str]) -> tuple[str, ...]:
    """The two sides of "Tabs or spaces?", if a member has asked for one of them by its name."""
    from hearhear.engine.demo.claims import alternatives

    rivals = alternatives(topic) if typed else ()
    named = {name.strip().casefold() for name in typed}
    return rivals if any(name.casefold() in named for name in rivals) else ()


def takes_two_names(format: Format) -> bool:
    sides = format.fixed_sides
    return [side.id for side in sides] == ["pro", "con"] and not any(side.claim for side in sides)


def _two_named(format: Format, named: Sequence[str], catalog: Catalog) -> tuple[Side, ...]:
    labels = [" ".join(name.split()) for name in named]
    if not takes_two_names(format):
        raise InputError(
            f"The {format.name} format has its own seats. Leave `seats` out, or choose a "
            "format that takes two sides, countries or options.",
            "seats",
        )
    if len(labels) != 2 or labels[0].casefold() == labels[1].casefold():
        raise InputError(
            f'The {format.name} format takes two different `seats`, such as "Tabs, Spaces". '
            "For more options, choose the decision format.",
            "seats",
        )
    return tuple(
        Side(id=id, label=label, claim=fill(catalog.role("sides/options"), side=label))
        for id, label in zip(("pro", "con"), labels, strict=True)
    )


def find_side(sides: Sequence[Side], typed: str, field: str) -> Side:
    """By its id or label, by debaters' shorthand, or by any name of its country."""
    wanted = typed.strip().casefold()
    found = find_country(typed) if any(side.country for side in sides) else None
    for side in sides:
        if wanted in (side.id, side.label.casefold()) or (found and found.code == side.country):
            return side
    for side in sides:
        if side.id in _SHORTHAND.get(wanted, ()):
            return side
    ids = ", ".join(side.id for side in sides)
    remedy = f"Choose one of: {ids}." if sides else "Choose a format that has sides."
    raise InputError(f'This debate has no side "{typed[:60]}". {remedy}', field)


def title_of(id: str) -> str:
    return id.replace("-", " ").capitalize()


def free_id(wanted: str, taken: set[str]) -> str:
    """`wanted`, with a number if need be. It is added to `taken`."""
    id, number = wanted, 1
    while id in taken:
        number += 1
        id = f"{wanted}-{number}"
    taken.add(id)
    return id


def _slug(label: str) -> str:
    # Ids become property names in JSON Schemas, where providers accept only ASCII.
    ascii_only = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", ascii_only.lower()))[:30].strip("-") or "option"
