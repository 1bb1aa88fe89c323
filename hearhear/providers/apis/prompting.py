"""Turns a request into the messages that servers take."""

import json
from itertools import groupby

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
