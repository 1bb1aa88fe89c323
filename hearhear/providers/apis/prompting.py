"""Turns a request into the messages that servers take."""

import json
from itertools import groupby
from typing import Any

from hearhear.engine.ports import Request, Turn
from hearhear.providers.replies.schemas import Schema


def schema_in_words(schema: Schema) -> str:
    compact = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return f"Reply with one JSON object and nothing else. It must fit this JSON Schema:\n{compact}"


def turns_of(request: Request, *, schema_sent: bool) -> tuple[Turn, ...]:
    """The turns to send. A schema that the server will not take is spelt out in a last one."""
    turns = tuple(turn for turn in request.turns if turn.text.strip())
    if request.schema is None or schema_sent:
        return turns
    return (*turns, Turn("user", schema_in_words(request.schema)))


def chat_messages(request: Request, *, schema_sent: bool) -> list[dict[str, str]]:
    """Neighbours that share a role are joined: many chat templates insist that roles alternate."""
    messages = [{"role": "system", "content": request.system}] if request.system else []
    for role, turns in groupby(turns_of(request, schema_sent=schema_sent), lambda t: t.role):
        messages.append({"role": role, "content": "\n\n".join(turn.text for turn in turns)})
    return messages


def messages_in_parts(
    request: Request, *, schema_sent: bool
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Messages with a text part for each turn, and those of the parts that are worth caching."""
    turns = turns_of(request, schema_sent=schema_sent)
    parts = [{"type": "text", "text": turn.text} for turn in turns]
    runs = groupby(zip(turns, parts, strict=True), lambda pair: pair[0].role)
    messages = [{"role": role, "content": [part for _, part in run]} for role, run in runs]
    return messages, parts[: len(turns_of(request, schema_sent=True))][: request.shared_turns]
