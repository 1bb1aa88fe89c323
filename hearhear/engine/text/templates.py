"""Prompts hold `{{ name }}` placeholders and nothing else: a template cannot run code."""

import re

from hearhear.engine.errors import InputError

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
