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
        return _strict(schema, schema, frozenset())
    except _NotStrict:
        return None


def resolved(node: Schema, root: Schema) -> Schema:
    """`node` with its reference, if it is one, written out."""
    if "$ref" not in node:
        return node
    siblings = {key: value for key, value in node.items() if key != "$ref"}
    return {**root["$defs"][node["$ref"].rpartition("/")[2]], **siblings}


def _strict(node: Schema, root: Schema, inside: frozenset[str]) -> dict[str, Any]:
    if reference := node.get("$ref"):
        # A reference may have no siblings, so one with a description is written out.
        if len(node) == 1 or reference in inside:
            return {"$ref": reference}
        node, inside = resolved(node, root), inside | {reference}
    if "prefixItems" in node or (node.get("type") == "object" and "properties" not in node):
        raise _NotStrict
    result = {key: value for key, value in node.items() if key not in ("default", "discriminator")}
    for key in {"properties", "$defs"} & set(node):
        result[key] = {name: _strict(child, root, inside) for name, child in node[key].items()}
    for key in {"anyOf", "oneOf"} & set(node):
        result["anyOf"] = [_strict(child, root, inside) for child in result.pop(key)]
    if "items" in node:
        result["items"] = _strict(node["items"], root, inside)
    if "properties" in node:
        result |= {"required": list(node["properties"]), "additionalProperties": False}
    return result
