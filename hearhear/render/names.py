"""Translates the names that formats' files give. One that no catalogue has stays as it is."""

from hearhear.engine.state.plan import Plan
from hearhear.i18n import pgettext


def stage_name(stage: str) -> str:
    """As it stands inside a sentence."""
    return pgettext("stage", stage)


def stage_heading(stage: str) -> str:
    name = stage_name(stage)
    return name[:1].upper() + name[1:]


def format_name(name: str) -> str:
    return pgettext("format", name)


def seat_title(plan: Plan, seat: str) -> str:
    """A title may be made of a seat's own and its side's, as in "Second speaker, Proposition"."""
    parts = plan.seat(seat).title.split(", ")
    return ", ".join(pgettext("side", pgettext("seat", part)) for part in parts)
