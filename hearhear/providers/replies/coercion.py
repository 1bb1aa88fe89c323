"""Converts a parsed reply's keys and values to those of its schema, where that is unambiguous."""

import math
import re
from collections.abc import Iterable
from typing import Any

from hearhear.providers.replies.schemas import Schema, resolved

_DECORATION = " \t\n*_`\"'“”."
_NUMBER = re.compile(
    r"([+-]?\d{1,15}(?:\.\d{1,15})?)[*_`\s]*(?:(%)|(?:/|out of)\s*(\d{1,15})|points?|pts)?", re.I
)


def coerce(value: Any, schema: Schema) -> Any:
    """Raises ValueError where validation alone would let a wrong value through."""
    properties = resolved(schema, schema).get("properties")
    if properties:
        value = _unwrapped(value, properties)
    return _coerce(value, schema, schema)


def _unwrapped(value: Any, properties: Schema) -> Any:
    """The answer, which may sit inside a wrapper such as {"ballot": {...}}."""
    if any(_same_name(key, properties) for key in value):
        return value
    inner = list(value.values())
    if len(inner) == 1 and isinstance(inner[0], dict) and inner[0]:
        return _unwrapped(inner[0], properties)
    raise ValueError(f"it had none of the keys {', '.join(properties)}")


def _coerce(value: Any, node: Schema, root: Schema) -> Any:
    node = resolved(node, root)
    if options := node.get("anyOf") or node.get("oneOf"):
        real = [option for option in options if option.get("type") != "null"]
        return _coerce(value, real[0], root) if len(real) == 1 and value is not None else value
    kind = node.get("type")
    if kind in ("integer", "number"):
        return _number(value, node)
    if isinstance(value, str) and (choices := node.get("enum") or [node.get("const")]) != [None]:
        return _same_name(value, [choice for choice in choices if isinstance(choice, str)]) or value
    if kind == "object" and isinstance(value, dict):
        return _object(value, node, root)
    if kind == "array" and isinstance(value, list) and isinstance(node.get("items"), dict):
        return [_coerce(item, node["items"], root) for item in value]
    return value


def _object(value: dict[str, Any], node: Schema, root: Schema) -> dict[str, Any]:
    properties, others = node.get("properties", {}), node.get("additionalProperties")
    result: dict[str, Any] = {}
    for key, item in value.items():
        if name := _same_name(key, properties):
            item = _coerce(item, properties[name], root)
            if result.setdefault(name, item) != item:
                raise ValueError(f"it gave {name} two different values")
        elif isinstance(others, dict):
            result[key] = _coerce(item, others, root)
        elif others or not properties:
            result[key] = item
    return result


def _number(value: Any, node: Schema) -> Any:
    # Validation would read true as 1.
    if isinstance(value, bool) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"it gave {value} where a number belongs")
    if not isinstance(value, str):
        return value
    found = _NUMBER.fullmatch(value.strip().lstrip(_DECORATION[:-1]).rstrip(_DECORATION))
    if not found:
        raise ValueError("it gave words where a number belongs")
    scale = 100 if found[2] else int(found[3]) if found[3] else None
    if scale is not None and scale != node.get("maximum", max(node.get("enum", [0]))):
        raise ValueError("it gave a number on another scale than the one asked for")
    number = float(found[1])
    return int(number) if number.is_integer() else number


def _same_name(text: str, names: Iterable[str]) -> str | None:
    """The one name that `text` is, but for letter case, spacing and emphasis."""
    names = list(names)
    if text in names:
        return text
    matches = [name for name in names if _plain(name) == _plain(text)]
    return matches[0] if len(matches) == 1 else None


def _plain(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.strip(_DECORATION)).casefold()
