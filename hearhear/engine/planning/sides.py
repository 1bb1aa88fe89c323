"""The sides of one debate: the format's own, or the countries or options that were named."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.formats.schema import Format
from hearhear.engine.planning.countries import country, find_country, name_in
from hearhear.engine.planning.side_words import labelled_in
from hearhear.engine.state.options import Options
from hearhear.engine.state.plan import TIE, Side
from hearhear.engine.text.templates import fill
from hearhear.i18n import N_, _, pgettext, sentences

_WRONG_NUMBER = {
    "countries": N_(
        "The {format} format needs {least} to {most} countries, and got {given}. Name "
        'them in `seats`, such as "United States, China, France".'
    ),
    "options": N_(
        "The {format} format needs {least} to {most} options, and got {given}. Name "
        'them in `seats`, such as "Build it, Buy it".'
    ),
}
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
        own = (
            Side(
                id=side.id,
                label=side.label or title_of(side.id),
                claim=side.claim or catalog.role(f"sides/{side.stance}"),
                stance=side.stance,
            )
            for side in format.fixed_sides
        )
        return tuple(labelled_in(options.audience_language, side) for side in own)
    if not wanted.least <= len(named) <= wanted.most:
        raise InputError(
            _(
                _WRONG_NUMBER[wanted.kind],
                format=pgettext("format", format.name),
                least=wanted.least,
                most=wanted.most,
                given=len(named),
            ),
            "seats",
        )
    taken = {TIE, *(seat.id for seat in format.seats)}
    sides: list[Side] = []
    for name in named:
        found = country(name) if wanted.kind == "countries" else None
        english = found.name if found else " ".join(name.split())
        label = name_in(options.language, found) if found else english
        if any(side.label.casefold() == label.casefold() for side in sides):
            raise InputError(
                _('"{name}" is named twice in `seats`. Name it once.', name=label), "seats"
            )
        claim = fill(catalog.role(f"sides/{wanted.kind}"), side=label)
        code = found.code if found else None
        id, source = free_id(_slug(english), taken), "" if label == english else english
        sides.append(Side(id=id, label=label, claim=claim, country=code, english_label=source))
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
            _(
                "The {format} format has its own seats. Leave `seats` out, or choose a format "
                "that takes two sides, countries or options.",
                format=pgettext("format", format.name),
            ),
            "seats",
        )
    if len(labels) != 2 or labels[0].casefold() == labels[1].casefold():
        raise InputError(
            _(
                'The {format} format takes two different `seats`, such as "Tabs, Spaces". For '
                "more options, choose the decision format.",
                format=pgettext("format", format.name),
            ),
            "seats",
        )
    return tuple(
        Side(id=id, label=label, claim=fill(catalog.role("sides/options"), side=label))
        for id, label in zip(("pro", "con"), labels, strict=True)
    )


def find_side(sides: Sequence[Side], typed: str, field: str) -> Side:
    """By its id, its label in the debate's language, English or the reader's, debaters' shorthand,
    or any name of its country."""
    wanted = typed.strip().casefold()
    found = find_country(typed) if any(side.country for side in sides) else None
    for side in sides:
        if wanted in (side.id, side.label.casefold()) or (found and found.code == side.country):
            return side
    for side in sides:
        english = side.english_label or side.label
        labels = (english.casefold(), pgettext("side", english).casefold())
        if wanted in labels or side.id in _SHORTHAND.get(wanted, ()):
            return side
    ids = ", ".join(side.id for side in sides)
    remedy = _("Choose one of: {ids}.", ids=ids) if sides else _("Choose a format that has sides.")
    fault = _('This debate has no side "{side}".', side=typed[:60])
    raise InputError(sentences(fault, remedy), field)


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
