"""Checks the stand-ins' traffic against the platforms' published specifications.

`HEARHEAR_TEST_SPECS` names a folder that holds them; see docs/contributing.md. Without it, nothing
is checked. The check runs when a stand-in closes, so that it does not slow the calls themselves.
"""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft7Validator, Draft202012Validator
from jsonschema.exceptions import best_match

FOLDER = os.environ.get("HEARHEAR_TEST_SPECS")
_IDS_AND_NONCES = re.compile(r'(?<=")(?:\d{17,20}|[0-9a-f]{16})(?=")')
_ID_AS_NUMBER = re.compile(r'(?<="id": )\d+|(?<=[ \[])\d{17,20}(?=[,\]}])')
_passed = set()


@cache
def _load(name):
    return json.loads((Path(FOLDER) / name).read_bytes())


class SpecCheck:
    """Collects calls as JSON text, and gives what is wrong with each to `faults_of`."""

    def __init__(self, faults_of):
        self._faults_of, self._calls = faults_of, []

    def note(self, *call):
        if FOLDER:
            self._calls.append(json.dumps(call))

    def require_valid(self):
        faults = set()
        for call in self._calls:
            # Calls that differ only in their ids are checked once.
            if (key := hash(_IDS_AND_NONCES.sub("", call))) not in _passed:
                found = set(self._faults_of(*json.loads(call)))
                faults |= found
                _passed.update([] if found else [key])
        assert not faults, "Against the specification:\n" + "\n".join(sorted(faults)[:20])


def discord_faults(method, path, query, body, status, answer):
    """A refused request may be wrong on purpose, so only its answer is checked."""
    route = _discord_route(method, re.sub(r"\d{17,20}", "1", path))
    if route is None:
        yield f"{method} {path} is no route"
        return
    at = ("paths", route, method.lower())
    operation, media = _load("discord/openapi.json")["paths"][route][at[2]], "application/json"
    known = {each["name"] for each in operation.get("parameters", ())}
    yield from (f"{method} {route} takes no {name}" for name in set(query) - known)
    if status >= 400:
        name = "RatelimitedResponse" if status == 429 else "ErrorResponse"
        yield from _against(("components", "schemas", name), answer, f"{method} {route} refusal")
        return
    # discord.py sends these ids as numbers, which Discord takes though its specification does not.
    for key in ("attachments", "allowed_mentions", "message_reference"):
        if key in body:
            body[key] = json.loads(_ID_AS_NUMBER.sub(r'"\g<0>"', json.dumps(body[key])))
    if route == "/webhooks/{webhook_id}/{webhook_token}":
        # The route's own schema also accepts an edit, which has no limit on the name.
        yield from _against(("components", "schemas", "IncomingWebhookRequestPartial"), body, route)
    elif "requestBody" in operation:
        yield from _against((*at, "requestBody", "content", media, "schema"), body, route)
    statuses = [each for each in operation["responses"] if each.startswith("2")]
    if str(status) not in statuses:
        yield f"{method} {route} answers {statuses}, not {status}"
    elif answer is not None:
        schema = (*at, "responses", str(status), "content", media, "schema")
        yield from _against(schema, answer, f"{method} {route} answer")


@cache
def _discord_route(method, path):
    fitting = [
        route
        for route, operations in _load("discord/openapi.json")["paths"].items()
        if method.lower() in operations and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", route), path)
    ]
    return min(fitting, key=lambda route: route.count("{"), default=None)


@cache
def _discord_validator(keys):
    schema = spec = _load("discord/openapi.json")
    for key in keys:
        schema = schema[key]
    return Draft202012Validator(schema | {"components": spec["components"]})


def _against(keys, value, what):
    if error := best_match(_discord_validator(keys).iter_errors(value)):
        yield f"{what}, {error.json_path}: {error.message[:200]}"


def slack_faults(method, arguments, answer):
    """The specification only names nested shapes, so blocks are checked by slack_sdk's classes."""
    from slack_sdk.errors import SlackObjectFormationError
    from slack_sdk.models.blocks import Block

    spec = _load("slack/methods.json").get(method)
    if spec is None:
        yield f"{method} is no method"
        return
    given, args = arguments.keys(), spec["args"]
    yield from (f"{method} takes no {name}" for name in given - args["properties"].keys())
    yield from (
        f"{method} needs {name}" for name in {*args.get("required", ())} - {"token", *given}
    )
    if not answer["ok"]:
        # A method's own list leaves out the errors that all share.
        if not any(
            answer["error"] in each.get("errors", ())
            for each in _load("slack/methods.json").values()
        ):
            yield f"Slack never answers {answer['error']}"
        return
    required = set((spec.get("output") or {}).get("required", ()))
    yield from (f"{method} must answer with {name}" for name in required - answer.keys())
    for block in arguments.get("blocks") or arguments.get("view", {}).get("blocks", ()):
        try:
            Block.parse(block).to_dict()
        except (SlackObjectFormationError, AttributeError) as error:
            yield f"{method}, a {block['type']} block: {error}"


def manifest_faults(manifest):
    errors = Draft7Validator(_load("slack/manifest.json")).iter_errors(manifest)
    return [f"{error.json_path}: {error.message}" for error in errors]
