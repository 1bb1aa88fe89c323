"""Keeps generated requests on the stand-in, and lets some of them name real debates."""

import json
import os
from itertools import cycle
from zlib import crc32

import schemathesis

MODELS = cycle(["openai:standin", "openai:other"])
FORMATS = cycle(["quick", "simple", "judged", "refine", "no such format"])
STYLES = cycle(["formal", "roast", "simple", "expert", "casual", "no such style"])
HELD, ALSO_HELD, WAITING, SIDELESS = os.environ["DEBATE_IDS"].split()


def confined(value):
    """Any text in it becomes a model of the stand-in's, so no hub is ever asked for a name."""
    if isinstance(value, dict):
        return {key: confined(item) for key, item in value.items()}
    if isinstance(value, list):
        return [confined(item) for item in value]
    return next(MODELS) if isinstance(value, str) else value


@schemathesis.hook
def before_call(context, case, kwargs):
    body = case.body
    if isinstance(body, str | bytes):  # Raw, so it could hide a model's name.
        case.body = b"{not json"
    if isinstance(body, dict):
        for part in (body, body.get("config")):
            for name in ("model", "judge_models", "seat_models"):
                if isinstance(part, dict) and name in part:
                    part[name] = confined(part[name])
        if isinstance(body.get("base_url"), str):
            body["base_url"] = f"{os.environ['STANDIN_URL']}/v1"
        if isinstance(body.get("format"), str):
            body["format"] = next(FORMATS)
        if isinstance(body.get("style"), str):
            body["style"] = next(STYLES)
    if "id" in (case.path_parameters or {}) and case.method != "DELETE":
        # The stream of a debate that waits for a person has no end.
        ids = [HELD, ALSO_HELD, SIDELESS, *([] if case.path.endswith("events") else [WAITING])]
        choice = crc32(json.dumps([case.path_parameters, body], default=str).encode()) % 6
        if choice < len(ids):
            case.path_parameters["id"] = ids[choice]
