"""Translates the names that formats' files give. One that no catalogue has stays as it is."""

from hearhear.engine.state.due import Status
from hearhear.engine.state.log import Speech
from hearhear.engine.state.plan import Plan
from hearhear.engine.values import Persona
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
    return plan.seat(seat).shown_title


def speaker_name(name: str) -> str:
    """Of the personas' names, only the moderator's is a word."""
    return pgettext("seat", "Moderator") if name == "Moderator" else name


def shown_persona(persona: Persona) -> Persona:
    return persona.model_copy(update={"name": str(speaker_name(persona.name))})


def status_name(status: Status) -> str:
    return {
        "running": pgettext("status", "running"),
        "waiting": pgettext("status", "waiting"),
        "completed": pgettext("status", "completed"),
        "stopped": pgettext("status", "stopped"),
        "failed": pgettext("status", "failed"),
    }[status]


def speech_name(speech: Speech) -> str:
    """Such as "Ada, rebuttal"."""
    return f"{speaker_name(speech.speaker)}, {stage_name(speech.stage)}"
