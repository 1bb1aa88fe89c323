"""Turns a language code into a name for prompts."""

import re


def language_name(typed: str) -> str:
    """A code becomes a name, since "Write in it" does not ask for Italian. All else stays."""
    code = re.fullmatch(r"([a-z]{2})([-_][a-z0-9_-]+)?", typed, re.IGNORECASE)
    if code is None:
        return typed
    import pycountry

    known = pycountry.languages.get(alpha_2=code[1])
    if known is None:
        return typed
    name: str = known.name.partition(" (")[0]
    return f"{name} ({typed})" if code[2] else name
