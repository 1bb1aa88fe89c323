"""Brings each catalogue up to date with the messages in the source.

./run python -m scripts.translations [NEW_LOCALE]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

from hearhear.bot.commands import COMMANDS
from hearhear.engine.formats.catalog import Catalog as Formats
from hearhear.engine.planning.sides import title_of
from hearhear.engine.state.plan import FLOOR_ANSWERS
from hearhear.engine.text.templates import SHOWN, as_message
from hearhear.i18n.lookup import FOLDER, catalogues

SOURCE = FOLDER.parent.parent
_READERS = [
    ("**.py", "python"),
    ("adapters/web/static/words.js", "javascript"),
    ("**.html", "jinja2.ext:babel_extract"),
]
_MARKERS = {"_": None, "N_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


def template() -> Catalog:
    """Every message, with the files that it stands in."""
    found = Catalog(project="hearhear")
    for file, _, message, notes, context in extract_from_dir(
        SOURCE, _READERS, keywords=_MARKERS, comment_tags=["Translators:"], strip_comment_tags=True
    ):
        found.add(message, locations=[(file, 0)], auto_comments=notes, context=context)
    for file, labels in (("bot/commands", _of_commands()), ("prompts/formats", _of_formats())):
        for context, message in labels:
            if message:
                found.add(message, locations=[(file, 0)], context=context)
    return found


def _of_commands() -> Iterator[tuple[str | None, str]]:
    """The table of commands is in English, and each adapter translates what it shows of it."""
    for command in COMMANDS.values():
        yield "description", command.summary
        yield "description", command.takes_file
        if command.form or any(each.required for each in command.parameters):
            yield "form title", command.title
        for parameter in command.parameters:
            yield "option", parameter.name
            yield "field", parameter.name.replace("_", " ").capitalize()
            yield "description", parameter.description
            yield from (("choice", choice) for choice in parameter.choices)


def _of_formats() -> Iterator[tuple[str | None, str]]:
    formats = Formats()
    # These are given in code, and by no format's file.
    yield from (("stage", FLOOR_ANSWERS), ("stage", "remarks"), ("format", "transcript"))
    yield from (("style", name) for name in formats.styles())
    yield from ((None, as_message(formats.role(name))) for name in SHOWN)
    for format in formats.formats():
        yield "format", format.name
        yield None, format.summary
        yield from (("side", side.label or title_of(side.id)) for side in format.fixed_sides)
        unsided = (seat for seat in format.seats if seat.title or not (seat.side or seat.each_side))
        yield from (("seat", seat.title or title_of(seat.id)) for seat in unsided)
        yield from (("stage", step.stage) for step in format.steps)


def read(file: Path) -> Catalog:
    with file.open(encoding="utf-8-sig") as opened:
        return pofile.read_po(opened, file.stem)


def write(catalogue: Catalog, file: Path) -> None:
    with file.open("wb") as opened:
        pofile.write_po(opened, catalogue, 100, include_lineno=False, ignore_obsolete=True)


def update(locale: str, messages: Catalog) -> int:
    """Returns how many messages are still to be translated."""
    file = FOLDER / f"{locale}.po"
    comment = f"# hearhear in {locale}. See docs/languages.md."
    catalogue = (
        read(file) if file.exists() else Catalog(locale, header_comment=comment, fuzzy=False)
    )
    catalogue.project = "hearhear"
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    write(catalogue, file)
    return sum(
        not all([each.string] if isinstance(each.string, str) else each.string or [""])
        for each in catalogue
    )


if __name__ == "__main__":
    messages = template()
    for locale in dict.fromkeys([*catalogues(), *(new.replace("-", "_") for new in sys.argv[1:])]):
        print(f"{locale}: {update(locale, messages)} of {len(messages)} messages to translate")
