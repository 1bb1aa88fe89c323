"""Reads a reply as prose or JSON. It tolerates bad formatting, but never makes up a value."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from hearhear.engine.ports import Shape
from hearhear.providers.replies.coercion import coerce
from hearhear.providers.replies.loose_json import objects_in
from hearhear.providers.replies.reasoning import without_reasoning
from hearhear.providers.replies.schemas import Schema

# Neither can be stored: PostgreSQL takes no NUL, and UTF-8 no half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def read_prose(reply: str) -> str:
    text = storable(without_reasoning(reply))
    if not text.strip(" \t\r\n\u200b\ufeff"):
        raise ValueError("it was empty")
    return text


def read_shape(reply: str, shape: type[Shape], schema: Schema, *, cut: bool = False) -> Shape:
    """The one `shape` in `reply`. Raises ValueError, in words that the model can act on."""
    found: Shape | None = None
    problem = "it held no valid JSON object"
    for candidate in _candidates(reply, cut):
        try:
            value = shape.model_validate(_cleaned(coerce(candidate, schema)))
        except ValidationError as error:
            problem = _explained(error)
        except ValueError as error:
            problem = str(error)
        except RecursionError:
            problem = "it was nested too deeply"
        else:
            if found is not None and value != found:
                raise ValueError("it held several different answers")
            found = value
    if found is None:
        raise ValueError(problem)
    return found


def _candidates(reply: str, cut: bool) -> Iterator[Any]:
    text = without_reasoning(reply, in_json=True)
    if not text:
        raise ValueError("it was empty")
    if text.startswith('"{'):  # Encoded twice.
        with suppress(ValueError):
            text = json.loads(text)
    return objects_in(text, cut=cut)


def storable(text: str) -> str:
    if (text.isascii() and "\0" not in text) or not _UNSTORABLE.search(text):
        return text
    # Two chunks may each have brought half of one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").replace("\0", "")


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def _explained(error: ValidationError) -> str:
    problems = (
        f"{'.'.join(map(str, problem['loc'])) or 'the object'}: {problem['msg']}"
        for problem in error.errors()[:3]
    )
    return "; ".join(problems)[:300]
