"""JSON Schemas in the narrow dialect that providers enforce."""

from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]


class _NotStrict(Exception):
    pass


def strict_schema(schema: Schema) -> dict[str, Any] | None:
    """`schema` with every object closed and every property required.

    None where that would change its meaning: for a tuple, or an object with keys of any name.
    """
    try:
        return _strict(schema)
    except _NotStrict:
        return None


def _strict(node: Schema) -> dict[str, Any]:
    if "$ref" in node:
        return {"$ref": node["$ref"]}  # A reference may have no siblings.
    if "prefixItems" in node or (node.get("type") == "object" and "properties" not in node):
        raise _NotStrict
    result = {key: value for key, value in node.items() if key not in ("default", "discriminator")}
    for key in ("properties", "$defs"):
        if key in node:
            result[key] = {name: _strict(child) for name, child in node[key].items()}
    for key in ("anyOf", "oneOf"):
        if key in node:
            result["anyOf"] = [_strict(child) for child in result.pop(key)]
    if "items" in node:
        result["items"] = _strict(node["items"])
    if "properties" in node:
        result |= {"required": list(node["properties"]), "additionalProperties": False}
    return result
