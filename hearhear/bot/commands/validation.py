"""Validates arguments, and words a failure as one sentence that names the cause."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hearhear.engine.errors import InputError
from hearhear.i18n import N_, _, sentences
from hearhear.render.markdown import one_line

Model = TypeVar("Model", bound=BaseModel)
_NUMBER = N_('`{option}` must be a number, not "{given}".')
_KINDS = {
    "int": N_('`{option}` must be a whole number, not "{given}".'),
    "float": _NUMBER,
    "finite": _NUMBER,
    "bool": N_('`{option}` must be `yes` or `no`, not "{given}".'),
    "string": N_('`{option}` must be plain text, not "{given}".'),
}
_OTHER = N_('`{option}` cannot be "{given}".')
"""pydantic's own message is never shown, since it is in English."""


def validated(model: type[Model], values: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(dict(values))
    except ValidationError as error:
        # A misspelt option often explains why another is missing.
        fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        field = str(fault["loc"][0]) if fault["loc"] else None
        raise InputError(_sentence(model, field or "?", fault), field) from None


def _sentence(model: type[BaseModel], field: str, fault: ErrorDetails) -> str:
    kind, limits = fault["type"], fault.get("ctx", {})
    given = one_line(str(fault["input"]), 40).encode(errors="replace").decode()
    shown = {"option": one_line(field, 40), "given": given}
    match kind:
        case "extra_forbidden":
            return no_such_option(field, list(model.model_fields))
        case "missing" | "string_too_short":
            return _("`{option}` is missing: give me one.", **shown)
        case "string_too_long":
            limit = limits["max_length"]
            return _("`{option}` is over the limit of {limit} characters.", limit=limit, **shown)
        case "greater_than_equal":
            limit = int(limits["ge"])
            return _("`{option}` must be at least {limit}, not {given}.", limit=limit, **shown)
        case "less_than_equal":
            limit = int(limits["le"])
            return _("`{option}` must be at most {limit}, not {given}.", limit=limit, **shown)
        case "literal_error":
            values = in_code(re.findall(r"'([^']*)'", limits["expected"]))
            return _('`{option}` must be one of {values}, not "{given}".', values=values, **shown)
    return _(_KINDS.get(kind.partition("_")[0], _OTHER), **shown)


def no_such_option(typed: str, known: Sequence[str]) -> str:
    close = get_close_matches(typed.lower().replace("-", "_"), known, n=1, cutoff=0.7)
    advice = _("Did you mean `{option}`?", option=close[0]) if close else options_taken(known)
    return sentences(_("There is no option `{option}`.", option=one_line(typed, 60)), advice)


def options_taken(names: Sequence[str]) -> str:
    if not names:
        return _("That command takes no options.")
    return _("That command takes `{options}`.", options=", ".join(names))


def in_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
