"""Answers each request in the language that it asks for, and gives the scripts their messages."""

import re
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from hearhear.i18n import ENGLISH, catalogue_for, in_language
from hearhear.i18n.lookup import translations

_WORDS = Path(__file__).parent / "static" / "words.js"
_NAMES = ("stage", "format", "style", "seat", "side")
"""The contexts of the names that the API gives in English, and the page translates."""
_RANGE = re.compile(r"(([a-z]{2})(?:-[a-z0-9]{1,8})*)(?:;q=([01](?:\.[0-9]*)?))?")


def in_requested_language(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        with in_language(preferred(Headers(scope=scope).get("accept-language", ""))):
            await app(scope, receive, send)

    return answer


def preferred(accept_language: str) -> str:
    """The most wanted language that has a catalogue, or else English."""
    ranges = map(_RANGE.fullmatch, accept_language[:300].lower().replace(" ", "").split(","))
    weights = {each: float(each[3] or 1) for each in ranges if each}
    for each in sorted(weights, key=lambda each: -weights[each]):
        if weights[each] and (each[2] == ENGLISH or catalogue_for(each[1]) != ENGLISH):
            return catalogue_for(each[1])
    return ENGLISH


@cache
def script_messages(locale: str) -> dict[str, str | dict[str, str]]:
    """For i18n.js, by gettext's keys. A plural has a form for each of `Intl.PluralRules`' names."""
    if locale == ENGLISH:
        return {}
    from babel import Locale
    from babel.messages.extract import extract_from_file

    catalogue, category = translations(locale), Locale.parse(locale).plural_form
    samples = {category(count): count for count in range(200, -1, -1)} | {category(1): 1}
    entries = vars(catalogue)["_catalog"]  # gettext has no public way to list them.
    found = {key: text for key, text in entries.items() if _context(key) in _NAMES}
    for _, message, _, context in extract_from_file("javascript", _WORDS):
        if not isinstance(message, str):
            one, several = message
            found[one] = {name: catalogue.ngettext(one, several, n) for name, n in samples.items()}
        elif (key := f"{context}\x04{message}" if context else message) in entries:
            found[key] = entries[key]
    return found


def _context(key: object) -> str | None:
    return key.partition("\x04")[0] if isinstance(key, str) and "\x04" in key else None
