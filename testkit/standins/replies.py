"""The default replies of scripted models: varied prose, or JSON that fits a schema."""

import json
import math
import random
import re
import string
import zlib
from re import _parser as regex_parser

_SLOTS = [
    words.split()
    for words in (
        """careful rural younger busy sceptical local patient ambitious weary thrifty coastal
        practical outspoken ordinary seasoned curious""",
        """councils tenants shopkeepers nurses commuters farmers teachers engineers pensioners
        students couriers planners parents auditors builders librarians voters inspectors""",
        """question fund resist welcome measure postpone defend overlook rebuild compare inherit
        demand abandon protect weigh outgrow""",
        """costly fragile modest public hidden lasting urgent uneven shared narrow generous quiet
        risky simple overdue familiar""",
        """budgets promises timetables reforms habits contracts streets subsidies safeguards
        shortcuts records markets repairs freedoms forecasts bargains""",
    )
]
_LINK = ["because", "while", "although", "whenever", "unless", "once", "since", "until"]
VOCABULARY = {*_LINK, *(word for words in _SLOTS for word in words)}


def default_reply(prompt, schema=None, characters=280, max_tokens=None):
    """The same prompt always gets the same reply."""
    rng = random.Random(zlib.crc32(prompt.encode(errors="replace")))
    if schema is not None:
        return json.dumps(instance(schema, rng), ensure_ascii=False)
    return prose(rng, min(characters, 4 * max_tokens) if max_tokens else characters)


def is_framing(schema):
    return {"language", "title"} <= (schema or {}).get("properties", {}).keys()


def prose(rng, characters):
    """Whole sentences, as many as fit in `characters`, and one at least."""
    text = sentence(rng)
    while len(longer := f"{text} {sentence(rng)}") <= characters:
        text = longer
    closing = f"{text} {_clause(rng).capitalize()}."
    return closing if len(closing) <= characters else text


def sentence(rng):
    return f"{_clause(rng).capitalize()} {rng.choice(_LINK)} {_clause(rng)}."


def _clause(rng):
    return " ".join(rng.choice(words) for words in _SLOTS)


def count_tokens(text):
    return math.ceil(len(text) / 4)


def pieces(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def instance(node, rng, root=None, depth=0):
    """A value that fits the schema.

    Numbers vary. Booleans are true and a choice among words is its first, so that by default
    nothing fails a check.
    """
    root = node if root is None else root
    node = _flattened(node, root)
    # Anthropic's SDK moves limits into the description, where a model would read them.
    limits = re.findall(r"\b((?:m|exclusiveM)\w+): (-?[\d.]+)", node.get("description", ""))
    node |= {name: json.loads(limit.rstrip(".")) for name, limit in limits}
    if "const" in node:
        return node["const"]
    if choices := node.get("enum"):
        return choices[0] if isinstance(choices[0], str) else rng.choice(choices)
    if options := node.get("anyOf") or node.get("oneOf"):
        # Past some depth a null is preferred, which ends a recursive schema.
        options = sorted(options, key=lambda option: (option.get("type") == "null") != (depth > 5))
        return instance(options[0], rng, root, depth + 1)
    kind = node.get("type", "object" if "properties" in node else "string")
    kind = kind[0] if isinstance(kind, list) else kind
    if kind in ("object", "array"):
        return (_object if kind == "object" else _array)(node, rng, root, depth + 1)
    if kind in ("integer", "number"):
        return _number(node, rng, kind)
    return _string(node, rng) if kind == "string" else {"boolean": True, "null": None}[kind]


def _flattened(node, root):
    if not isinstance(node, dict):
        return {}
    parts = list(node.get("allOf", ()))
    if "$ref" in node:
        target = root
        for name in node["$ref"].split("/")[1:]:
            target = target[name]
        parts.append(target)
    merged = {key: value for key, value in node.items() if key not in ("$ref", "allOf")}
    for part in parts:
        part = _flattened(part, root)
        properties = part.get("properties", {}) | merged.get("properties", {})
        merged = part | merged | ({"properties": properties} if properties else {})
    return merged


def _object(node, rng, root, depth):
    properties = node.get("properties", {})
    names = node.get("required", ()) if depth > 6 else [*properties, *node.get("required", ())]
    value = {
        name: instance(properties.get(name, {}), rng, root, depth) for name in dict.fromkeys(names)
    }
    while len(value) < node.get("minProperties", 0):
        key = instance(node.get("propertyNames", {}), rng, root, depth)
        value[key] = instance(node.get("additionalProperties", {}), rng, root, depth)
    return value


def _array(node, rng, root, depth):
    items = [instance(item, rng, root, depth) for item in node.get("prefixItems", ())]
    usual = 0 if items or depth > 5 else 2
    length = max(node.get("minItems", 0), min(usual, node.get("maxItems", usual)))
    item = _flattened(node.get("items", {}), root)
    if "enum" in item:
        return items + (item["enum"] * length)[: length - len(items)]
    while len(items) < length:
        value = instance(item, rng, root, depth)
        if not node.get("uniqueItems") or value not in items or rng.random() < 0.001:
            items.append(value)
    return items


def _number(node, rng, kind):
    step = node.get("multipleOf", 1)
    low = node.get("minimum", node.get("exclusiveMinimum"))
    high = node.get("maximum", node.get("exclusiveMaximum"))
    low = (1 if high is None else min(1, high - step)) if low is None else low
    high = low + 2 * step if high is None else high
    first = math.floor(low / step) + 1 if "exclusiveMinimum" in node else math.ceil(low / step)
    last = math.ceil(high / step) - 1 if "exclusiveMaximum" in node else math.floor(high / step)
    return rng.randint(first, last) * step if first <= last else (low + high) / 2


_FORMATS = {
    "date": "2024-05-17",
    "date-time": "2024-05-17T12:00:00Z",
    "time": "12:00:00Z",
    "uri": "https://example.org/page",
    "email": "someone@example.org",
    "uuid": "12345678-1234-4234-8234-123456789abc",
}


def _string(node, rng):
    if node.get("format") in _FORMATS:
        return _FORMATS[node["format"]]
    text = _clause(rng).capitalize() + "."
    while len(text) < node.get("minLength", 0):
        text += " " + sentence(rng)
    text = text[: node.get("maxLength")]
    text = text[:-1] + "." if text.endswith(" ") else text
    if "pattern" not in node or re.search(node["pattern"], text):
        return text
    for _ in range(200):
        text = _matching(regex_parser.parse(node["pattern"]), rng)
        if node.get("minLength", 0) <= len(text) <= node.get("maxLength", len(text)):
            break
    return text


def _matching(parsed, rng):
    text = ""
    for operation, argument in parsed:
        name = str(operation)
        if name.endswith("_REPEAT"):
            least, most, inner = argument
            times = rng.randint(least, min(most, least + 12))
            text += "".join(_matching(inner, rng) for _ in range(times))
        elif name == "SUBPATTERN":
            text += _matching(argument[3], rng)
        elif name == "BRANCH":
            text += _matching(rng.choice(argument[1]), rng)
        elif name == "LITERAL":
            text += chr(argument)
        elif name != "AT":
            state = regex_parser.SubPattern(parsed.state, [(operation, argument)])
            fits = re._compiler.compile(state).match
            text += rng.choice([mark for mark in string.printable[:95] if fits(mark)])
    return text
