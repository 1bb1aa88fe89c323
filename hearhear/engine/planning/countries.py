"""Finds a country by its name, its official name or its code."""

import difflib
import gettext
import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from hearhear.engine.errors import InputError
from hearhear.i18n import ENGLISH, _, catalogue_for, listed, sentences


@dataclass(frozen=True)
class Country:
    code: str
    name: str

    @property
    def flag(self) -> str:
        return "".join(chr(ord("🇦") + ord(letter) - ord("A")) for letter in self.code)


# What ISO 3166 lacks, or lists only in a form that nobody says aloud.
_SPOKEN_NAMES = {
    "BN": "Brunei", "CD": "DR Congo", "EU": "European Union", "FM": "Micronesia",
    "PS": "Palestine", "RU": "Russia", "VA": "Holy See", "XK": "Kosovo",
}  # fmt: skip
_ALIASES = {
    "AE": ("UAE", "Emirates"),
    "CD": ("DRC", "Democratic Republic of the Congo"),
    "CI": ("Ivory Coast",),
    "CV": ("Cape Verde",),
    "GB": ("UK", "Britain", "Great Britain"),
    "KP": ("DPRK",),
    "KR": ("Republic of Korea",),
    "MM": ("Burma",),
    "NL": ("Holland",),
    "RU": ("Россия",),
    "SZ": ("Swaziland",),
    "TL": ("East Timor",),
    "TR": ("Turkey",),
    "US": ("America",),
    "VA": ("Vatican", "Vatican City"),
}
_LANGUAGES = "ar hi ja ko zh_CN zh_TW ru uk pl tr nl it pt es de fr"


def find_country(typed: str) -> Country | None:
    return _by_name().get(_plain(typed)) or _by_foreign_name().get(_plain(typed))


def country(typed: str) -> Country:
    if found := find_country(typed):
        return found
    known, plain = _by_name(), _plain(typed)
    near = [name for name in known if len(plain) > 3 and plain in name]
    near += difflib.get_close_matches(plain, [name for name in known if len(name) > 3], cutoff=0.7)
    names = list(dict.fromkeys(known[name].name for name in near))[:3]
    remedy = _('Use a name or a code: "DE".')
    if names:
        remedy = _("Did you mean {names}?", names=listed(names, "or"))
    fault = _('I know no country called "{name}".', name=typed)
    raise InputError(sentences(fault, remedy), "seats")


def name_in(language: str | None, country: Country) -> str:
    """In English, for a language that has no catalogue."""
    if (locale := catalogue_for(language or ENGLISH)) == ENGLISH:
        return country.name
    from babel import Locale

    return str(Locale.parse(locale).territories.get(country.code, country.name))


@cache
def _by_name() -> dict[str, Country]:
    import pycountry

    names = {code: [name, code] for code, name in _SPOKEN_NAMES.items()}
    for entry in pycountry.countries:
        keys = ("common_name", "name", "official_name", "alpha_2", "alpha_3")
        names.setdefault(entry.alpha_2, []).extend(getattr(entry, key, "") for key in keys)
    known = {}
    for code, listed_as in names.items():
        found = Country(code, next(filter(None, listed_as)))
        for name in filter(None, (*listed_as, *_ALIASES.get(code, ()), found.flag)):
            known[_plain(name)] = found
    return known


@cache
def _by_foreign_name() -> dict[str, Country]:
    import pycountry

    known = {}
    for language in _LANGUAGES.split():
        words = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True)
        for entry in pycountry.countries:
            for key in ("official_name", "name", "common_name"):
                if name := getattr(entry, key, ""):
                    known[_plain(words.gettext(name))] = _by_name()[_plain(entry.alpha_2)]
    return known


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("&", " and "))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = re.sub(r"[.'’\"“”]", "", bare).replace("-", " ").replace(",", " ").split()
    return " ".join("saint" if word == "st" else word for word in words if word != "the")
