"""A made-up catalogue that marks every message, so that a word which was never translated shows."""

import re
import shutil
from contextlib import contextmanager
from functools import cache

from babel.messages import Catalog

from hearhear.i18n import lookup
from scripts import translations

MARKED = "eo"
"""Babel needs a real locale's code. The bot has no catalogue in Esperanto."""
_KEPT = r"\{\w+\}|`[^`]*`|\]\([^)]*\)|</?\w[^>]*>|%\(\w+\)s"
_MARKED_LETTERS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "абцдефгхийклмнопчрстувшщызАБЦДЕФГХИЙКЛМНОПЧРСТУВШЩЫЗ",
)


def marked(message):
    """Each letter becomes a Cyrillic one, so a label keeps its length. Fields and code stay."""
    pieces = re.split(f"({_KEPT})", message)
    return "".join(
        each if n % 2 else each.translate(_MARKED_LETTERS) for n, each in enumerate(pieces)
    )


def unmarked_words(text):
    """Those in Latin letters, outside code and addresses."""
    return set(re.findall(r"[A-Za-z]{2,}", re.sub(r"`[^`]*`|https?://\S+", " ", text)))


@cache
def _catalogue(locale):
    catalogue = Catalog(locale, fuzzy=False)
    for each in translations.template():
        if each.id:
            string = tuple(map(marked, each.id)) if each.pluralizable else marked(each.id)
            catalogue.add(each.id, string, context=each.context)
    return catalogue


@contextmanager
def marked_locale(folder, locale=MARKED):
    """Adds it to this process's catalogues, as a translator adds a language: by one file."""
    real = lookup.FOLDER

    def use(chosen):
        lookup.FOLDER = chosen
        lookup.catalogues.cache_clear()
        lookup.catalogue_for.cache_clear()

    for file in real.glob("*.po"):
        shutil.copy(file, folder)
    translations.write(_catalogue(locale), folder / f"{locale}.po")
    use(folder)
    try:
        yield locale
    finally:
        use(real)
