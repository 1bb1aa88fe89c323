"""Builds the JSON that Slack's API takes for an `OutgoingMessage`."""

import json
import re
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from hearhear.adapters.slack.card_blocks import card_blocks
from hearhear.adapters.slack.rich_text import plain, rich_text, section
from hearhear.engine.values import Persona
from hearhear.i18n import _
from hearhear.render.avatars import avatar_url
from hearhear.render.markdown import one_line
from hearhear.render.messages import BUTTON_PREFIX, OutgoingMessage

CHARACTERS = 3000
# Slack refuses blocks of about 13,200 characters in all. The rest is room for buttons.
_STYLED_CHARACTERS = 11_500
_MARK_EVENT, _FILES = "hearhear_post", " files:"


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def label(text: str, limit: int) -> dict[str, str]:
    return {"type": "plain_text", "text": one_line(text, limit) or "…"}


def payload(
    message: OutgoingMessage, *, signed: bool, styled: bool = True, shared: Sequence[str] = ()
) -> dict[str, Any]:
    """`signed` names the persona in the text; without `styled` the Markdown stays as typed."""
    card = message.card
    elements = rich_text(card.title if card else message.text) if styled else []
    if not elements or len(json.dumps(elements, ensure_ascii=False)) > _STYLED_CHARACTERS:
        elements = [section([{"type": "text", "text": message.text.strip() or " "}])]
    fallback = re.sub(
        r"&\w*$", "", escape(plain(rich_text(message.text) if card else elements))[:CHARACTERS]
    ).strip()
    if signed and message.persona:
        name = f"{message.persona.avatar} {message.persona.name}"
        elements.insert(0, section([{"type": "text", "text": name, "style": {"bold": True}}]))
    if message.ping:
        elements.insert(0, section([{"type": "user", "user_id": message.ping}]))
    if message.ping_group:
        elements.insert(0, section([{"type": "usergroup", "usergroup_id": message.ping_group}]))
    blocks: list[dict[str, Any]] = [{"type": "rich_text", "elements": elements}]
    blocks += card_blocks(card) if card else []
    if message.buttons:
        buttons = [
            {"type": "button", "text": label(button.label, 75), "value": button.id}
            | {"action_id": f"{BUTTON_PREFIX}{number}"}
            for number, button in enumerate(message.buttons[:25])
        ]
        blocks.append({"type": "actions", "elements": buttons})
    if name := _short(message.mark) + (_FILES + ",".join(shared[:10]) if shared else ""):
        blocks[0]["block_id"] = name
    called = f"<@{message.ping}> " if message.ping else ""
    called += f"<!subteam^{message.ping_group}> " if message.ping_group else ""
    return {"text": called + fallback or "…", "blocks": blocks, "parse": "none"}


def metadata(message: OutgoingMessage) -> dict[str, Any] | None:
    mark = {"mark": _short(message.mark)}
    return {"event_type": _MARK_EVENT, "event_payload": mark} if message.mark else None


def has_mark(posted: dict[str, Any], mark: str) -> bool:
    """The mark is in a block's id as well, because Slack may drop an app's metadata."""
    marks = [block.get("block_id", "").partition(_FILES)[0] for block in posted.get("blocks", ())]
    return _short(mark) in [*marks, posted.get("metadata", {}).get("event_payload", {}).get("mark")]


def file_ids(posted: dict[str, Any]) -> list[str]:
    """The ids of a message's files, which Slack shows as a message of their own."""
    names = (block.get("block_id", "") for block in posted.get("blocks", ()))
    return [id for name in names for id in name.partition(_FILES)[2].split(",") if id]


def _short(mark: str) -> str:
    return mark if len(mark) <= 100 else sha256(mark.encode()).hexdigest()


def appearance(persona: Persona) -> dict[str, str]:
    # `icon_emoji` takes Slack's own names, and shows no face for one that it does not know.
    name = one_line(re.sub(r"[<>]", "", persona.name), 80) or _("Speaker")
    return {"username": name, "icon_url": avatar_url(persona.avatar)}
