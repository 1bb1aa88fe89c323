"""Lists all that users' code, scripts and installs rely on, one fact a line.

A later version may add lines. It may not lose one.
"""

import inspect
import json
import re
from pathlib import Path

import click

import hearhear
from hearhear.adapters import discord, slack
from hearhear.adapters.terminal.command_line import hearhear as terminal
from hearhear.bot.commands import COMMANDS
from hearhear.settings import Settings

# As docs/library.md lists them. Other attributes are private.
ATTRIBUTES = {
    "Speech": "speaker side stage text sources model validated",
    "Partial": "speaker side stage text",
    "Narration": "kind text",
    "Verdict": "winner justification points ranks split ballots",
}
PROMPTS = Path(hearhear.__file__).with_name("prompts")
SLACK_MODES = {"socket": {}, "http": {"hearhear_slack_public_url": "https://hearhear.example.com"}}


def public_names(openapi):
    parts = (_library(), _chat(), _terminal(), _http(openapi), _settings())
    return sorted({line for part in parts for line in part})


def slack_manifests():
    texts = {mode: slack.setup_text(Settings(**given)) for mode, given in SLACK_MODES.items()}
    return {mode: json.loads(text[text.index("\n{") :]) for mode, text in texts.items()}


def discord_invitation():
    link = re.search(r"scope=(\S+)&permissions=(\d+)", discord.setup_text(Settings()))
    return {"scopes": link[1].split("+"), "permissions": int(link[2])}


def _library():
    for name in hearhear.__all__:
        value = getattr(hearhear, name)
        yield f"python {name}"
        if inspect.isclass(value) and issubclass(value, hearhear.HearhearError):
            yield f"python {name} is a HearhearError"
    for name, attributes in ATTRIBUTES.items():
        kind = getattr(hearhear, name)
        present = {*dir(kind), *getattr(kind, "model_fields", inspect.get_annotations(kind))}
        yield from (f"python {name}.{each}" for each in attributes.split() if each in present)
    if hasattr(hearhear.InputError("Wrong."), "field"):
        yield "python InputError.field"
    for name, member in inspect.getmembers(hearhear.Debate):
        if not name.startswith("_") or name in ("__init__", "__iter__", "__aiter__"):
            yield f"python Debate.{name}"
            if inspect.isfunction(member):
                yield from _signature(f"python Debate.{name}", member)


def _signature(prefix, function):
    parameters = list(inspect.signature(function).parameters.values())[1:]
    for position, each in enumerate(parameters, 1):
        yield f"{prefix}({each.name})"
        if each.default is not each.empty:
            yield f"{prefix}({each.name}) defaults to {each.default!r}"
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{prefix}({each.name}) is argument {position}"


def _chat():
    for name, command in COMMANDS.items():
        prefix = f"chat /{name}" if command.top_level else f"chat /hearhear {name}"
        yield prefix
        yield from (f"{prefix} {each.name} comes first" for each in command.parameters[:1])
        for each in command.parameters:
            yield f"{prefix} {each.name}: {each.type.__name__}"
            yield from (f"{prefix} {each.name} takes {choice}" for choice in each.choices)
            if not each.required:
                yield f"{prefix} {each.name} is optional"


def _terminal():
    commands = {name: terminal.get_command(None, name) for name in terminal.list_commands(None)}
    for name, command in {"": terminal, **commands}.items():
        prefix = f"terminal hearhear {name}".rstrip()
        yield prefix
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for each in command.params:
            flags = [*each.opts, *each.secondary_opts]
            for flag in [f"argument {arguments.index(each) + 1}"] if each in arguments else flags:
                yield f"{prefix} {flag}"
                for choice in getattr(each.type, "choices", ()):
                    yield f"{prefix} {flag} takes {choice}"
                if not each.required:
                    yield f"{prefix} {flag} is optional"


def _http(openapi):
    schemas = openapi["components"]["schemas"]
    for path, methods in openapi["paths"].items():
        for method, route in methods.items():
            prefix = f"http {method.upper()} {path}"
            yield prefix
            for each in route.get("parameters", ()):
                yield from _fields(f"{prefix} {each['in']} {each['name']}", each["schema"], schemas)
            bodies = {"body": route.get("requestBody", {})}
            bodies |= {code: each for code, each in route["responses"].items() if code < "300"}
            for name, body in bodies.items():
                for content in body.get("content", {}).values():
                    yield from _fields(f"{prefix} {name} $", content.get("schema", {}), schemas)


def _fields(prefix, schema, schemas):
    """Names fields by their path, since the names of the schemas are private."""
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    if schema.get("type", "null") != "null":
        yield f"{prefix}: {schema['type']}"
    yield from (f"{prefix} may be {each}" for each in schema.get("enum", ()))
    for each in [*schema.get("anyOf", ()), *schema.get("oneOf", ())]:
        yield from _fields(prefix, each, schemas)
    for name, each in schema.get("properties", {}).items():
        yield from _fields(f"{prefix}.{name}", each, schemas)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield from _fields(f"{prefix}[]", schema[key], schemas)


def _settings():
    for name in Settings.model_fields:
        yield f"setting {name.upper()}"
