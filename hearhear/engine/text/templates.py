"""Prompts hold `{{ name }}` placeholders and nothing else: a template cannot run code."""

import re

from hearhear.engine.errors import InputError
from hearhear.i18n import _

SHOWN = (
    "evidence/down", "protocol/objection",
    "sides/for", "sides/against", "sides/countries", "sides/options",
)  # fmt: skip
"""The prompts that members read as they are."""
_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]*?)\s*\}\}")


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def fill(template: str, /, **values: object) -> str:
    """One pass, so a value that looks like a placeholder stays as it is."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            known = ", ".join(sorted(values)) or "none"
            raise InputError(f"A prompt uses {match[0]}, which has no value. It may use: {known}.")
        return str(values[match[1]])

    return _PLACEHOLDER.sub(value, template).strip()


def as_message(template: str) -> str:
    """As it stands in the catalogues."""
    return _PLACEHOLDER.sub(r"{\1}", template).strip()


def fill_translated(template: str, /, **values: object) -> str:
    """For one of `SHOWN`. No catalogue has a wording that is the operator's own, so that stays."""
    message = as_message(template)
    return fill(template, **values) if _(message) == message else _(message, **values)
