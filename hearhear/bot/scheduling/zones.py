"""Finds a time zone from the way in which people type it."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from hearhear.engine.errors import InputError
from hearhear.i18n import _

# Whoever types EST means New York's clock, in summer too.
_ABBREVIATIONS = {
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/London": "bst uk",
    "Europe/Paris": "cet cest",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest aedt",
}


def zone_named(typed: str) -> str | None:
    return _zones().get(_key(typed))


def require_zone(typed: str) -> str:
    if zone := zone_named(typed):
        return zone
    if re.search(r"[+\-−]\s*\d", typed):
        raise InputError(
            _(
                "An offset from UTC does not follow changes of the clocks. Name a city instead, "
                "as in `zone:Europe/Paris`."
            ),
            "zone",
        )
    close = get_close_matches(_key(typed), _zones(), 1, cutoff=0.8)
    if close:
        advice = _("Did you mean `{name}`?", name=_zones()[close[0]])
    else:
        advice = _("Name the largest city on your clock, as in `zone:Europe/Paris`.")
    # Translators: {advice} is a whole sentence.
    message = _('There is no time zone called "{zone}". {advice}', zone=typed[:60], advice=advice)
    raise InputError(message, "zone")


def zones_matching(typed: str) -> list[str]:
    """For suggestions while a member types."""
    wanted = _key(typed)
    return list(dict.fromkeys(zone for key, zone in _zones().items() if wanted in key))


@cache
def _zones() -> dict[str, str]:
    """By full name, city or abbreviation. Etc/GMT+2 is left out: it is two hours behind UTC."""
    names = sorted(name for name in available_timezones() if "/" in name and "Etc/" not in name)
    zones = {"utc": "UTC", "gmt": "UTC", "etc/utc": "UTC"} | {_key(name): name for name in names}
    for name in names:
        zones.setdefault(_key(name.rpartition("/")[2]), name)
    return zones | {short: name for name, all in _ABBREVIATIONS.items() for short in all.split()}


def _key(typed: str) -> str:
    letters = unicodedata.normalize("NFKD", typed.casefold().replace("\\", "/"))
    return re.sub(r"[^a-z0-9/+]", "", letters.removesuffix(" time"))
