"""Finds and loads the catalogues: one `.po` file for each language, read when first needed.

Babel is imported only then, so a run in English starts no slower for it.
"""

import gettext
import io
import logging
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

ENGLISH = "en"
FOLDER = Path(__file__).parent / "locales"

logger = logging.getLogger(__name__)
_LOCALE = re.compile(r"[a-z]{2,3}(?:_[A-Z][a-z]{3})?(?:_[A-Z]{2}|_\d{3})?")
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z0-9]+))*(?:[.@].*)?")
_OTHER_NAMES = {"es": ("castellano",), "pt": ("brazilian",), "zh": ("mandarin", "汉语", "普通话")}
_IS_ENGLISH = re.compile(r"english\b.*|en(?:[-_.].*)?|c(?:\..*)?|posix")


@cache
def catalogues() -> tuple[str, ...]:
    """Their locales, such as `fr` and `pt_BR`. A file such as `fr copy.po` is no catalogue."""
    return tuple(sorted(file.stem for file in FOLDER.glob("*.po") if _LOCALE.fullmatch(file.stem)))


@cache
def translations(locale: str) -> gettext.NullTranslations:
    if locale == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    try:
        with (FOLDER / f"{locale}.po").open(encoding="utf-8-sig") as file:
            catalogue = pofile.read_po(file, locale, abort_invalid=True)
    except (UnicodeDecodeError, pofile.PoFileError) as error:
        logger.error(
            "%s.po is not a valid catalogue in UTF-8, so English is used: %s", locale, error
        )
        return gettext.NullTranslations()
    mofile.write_mo(compiled := io.BytesIO(), catalogue)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


@lru_cache(maxsize=256)
def catalogue_for(language: str) -> str:
    """By a code, the English name or the language's own name. English where there is none."""
    typed = _plain(language)
    if _IS_ENGLISH.fullmatch(typed):
        return ENGLISH
    found = [locale for locale in catalogues() if _means(typed, locale)]
    # Of two catalogues for one language, the one whose whole code was given comes first.
    exact = (each for each in found if typed.replace("-", "_").startswith(each.lower()))
    return next(exact, next(iter(found), ENGLISH))


def _means(typed: str, code: str) -> bool:
    from babel import Locale, UnknownLocaleError

    locale = Locale.parse(code)
    if given := _CODE.fullmatch(typed):
        if given[1] != locale.language or not locale.script:
            return given[1] == locale.language
        try:  # Taiwan's code names no script, and yet means another than China's.
            return Locale.parse(typed.replace("-", "_")).script in (None, locale.script)
        except (ValueError, UnknownLocaleError):
            return True
    if locale.script and re.search("traditional|繁|taiwan|hong kong", typed):
        return locale.script == "Hant"
    names = (Locale(ENGLISH).languages[locale.language], locale.languages[locale.language])
    known = (*names, *_OTHER_NAMES.get(locale.language, ()))
    return any(re.search(rf"(?<![a-z]){_plain(name)}(?![a-z])", typed) for name in known)


def _plain(text: str) -> str:
    """Without case or accents, so that "francais" is "Français"."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.strip().casefold()))
