"""Validates arguments, and words a failure as one sentence that names the cause."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hearhear.engine.errors import InputError
from hearhear.render.markdown import one_line

Model = TypeVar("Model", bound=BaseModel)
_KINDS = {"int": "a whole number", "float": "a number", "finite": "a number", "bool": "yes or no"}


def validated(model: type[Model], values: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(dict(values))
    except ValidationError as error:
        # A misspelt option often explains why another is missing.
        fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        field = str(fault["loc"][0]) if fault["loc"] else None
        raise InputError(_sentence(model, field or "value", fault), field) from None


def _sentence(model: type[BaseModel], field: str, fault: ErrorDetails) -> str:
    kind, limits = fault["type"], fault.get("ctx", {})
    given = one_line(str(fault["input"]), 40).encode(errors="replace").decode()
    match kind:
        case "extra_forbidden":
            known = list(model.model_fields)
            close = get_close_matches(field, known, 1)
            hint = f"did you mean {close[0]}?" if close else f"try {', '.join(known) or 'none'}."
            return f'There is no option "{one_line(field, 40)}": {hint}'
        case "missing" | "string_too_short":
            return f"The {field} is missing: give me one."
        case "string_too_long":
            return f"The {field} is over the limit of {limits['max_length']:,} characters."
        case "greater_than_equal":
            return f"The value of {field} must be at least {limits['ge']:g}, not {given}."
        case "less_than_equal":
            return f"The value of {field} must be at most {limits['le']:g}, not {given}."
        case "literal_error":
            return f'The value of {field} must be {limits["expected"]}, not "{given}".'
    wanted = _KINDS.get(kind.partition("_")[0], "plain text" if "string" in kind else None)
    if wanted:
        return f'The value of {field} must be {wanted}, not "{given}".'
    return f"The value of {field} is wrong: {fault['msg'][:1].lower()}{fault['msg'][1:]}."
