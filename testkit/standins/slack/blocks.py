"""Block Kit as Slack checks it, and as a member reads it."""

import json
import re

TOKEN = re.compile(r"<(?:!(?:channel|here|everyone)|(?:@|!subteam\^)(\w+))(?:\|[^<>]*)?>")
BARE = re.compile(r"(?<!\w)@(?:channel|here|everyone)\b")
MARKS = {"code": "`", "italic": "*", "bold": "**", "strike": "~~"}


class Refusal(Exception):
    """Becomes `{"ok": false, "error": …}`."""

    def __init__(self, error, **details):
        super().__init__(error)
        self.body = {"ok": False, "error": error, **details}


def require(condition, error="invalid_blocks"):
    if not condition:
        raise Refusal(error)


def escape(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree:
        if isinstance(branch, dict | list):
            yield from nodes(branch)


def check_message(blocks):
    require(len(blocks) <= 50)
    require(len(json.dumps(blocks, ensure_ascii=False)) <= 13_200, "msg_blocks_too_long")
    check_blocks(blocks)


def check_view(view):
    try:
        require(view["type"] == "modal" and len(view["blocks"]) <= 100)
        require(all(0 < len(view[part]["text"]) <= 24 for part in ("title", "submit")))
        require(len(view.get("private_metadata", "")) <= 3000)
        check_blocks(view["blocks"])
    except Refusal:
        raise Refusal("invalid_arguments") from None


def check_blocks(blocks):
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    require(len(set(ids)) == len(ids) and all(0 < len(id) <= 255 for id in ids))
    for node in nodes(blocks):
        kind = node.get("type")
        if "elements" in node:
            require(node["elements"])
        if kind in ("text", "plain_text", "mrkdwn", "markdown"):
            require(0 < len(node["text"]) <= (12_000 if kind in ("text", "markdown") else 3000))
        elif kind == "link":
            require(re.match(r"https?://|mailto:", node["url"]) and len(node["url"]) <= 3000)
        elif kind == "rich_text_list":
            require(node["style"] in ("bullet", "ordered") and node.get("indent", 0) <= 8)
            require(all(item["type"] == "rich_text_section" for item in node["elements"]))
        elif kind == "context":
            require(len(node["elements"]) <= 10)
        elif kind == "actions":
            actions = [element["action_id"] for element in node["elements"]]
            require(len(set(actions)) == len(actions) <= 25)
        elif kind == "button":
            require(len(node["text"]["text"]) <= 75 and len(node["action_id"]) <= 255)
            require(len(node.get("value", "")) <= 2000)
        elif kind == "input":
            _check_input(node)


def _check_input(block):
    element = block["element"]
    require(all(len(block[part]["text"]) <= 2000 for part in ("label", "hint") if part in block))
    require(len(element.get("initial_value", "")) <= element.get("max_length", 3000) <= 3000)
    if element["type"] in ("static_select", "checkboxes"):
        require(0 < len(element["options"]) <= 100)
        require(all(len(option["text"]["text"]) <= 75 for option in element["options"]))


def pinged(payload):
    """Whom a message notifies, on the most generous reading of Slack's documents."""
    parsed = [payload.get("text") or ""]
    linked = parsed[:] if payload.get("link_names") or payload.get("parse") == "full" else []
    found = set()
    for node in nodes(payload.get("blocks") or []):
        kind = node.get("type")
        if kind in ("mrkdwn", "markdown"):
            parsed.append(node["text"])
            linked += [] if node.get("verbatim") else [node["text"]]
        elif kind in ("user", "broadcast", "usergroup"):
            found.add(node.get("user_id") or node.get("usergroup_id", "everyone"))
    found |= {match[1] or "everyone" for text in parsed for match in TOKEN.finditer(text)}
    return found | {"everyone" for text in linked if BARE.search(text)}


def on_screen(payload):
    """Styles and links are spelled in Markdown, as they are in the other stand-in."""
    shown = [block for block in payload.get("blocks") or [] if block["type"] != "actions"]
    if not payload.get("blocks"):
        return unescape(payload.get("text") or "")
    return "\n\n".join(_read(block) for block in shown)


def _read(node):
    kind, parts = node["type"], [_read(child) for child in node.get("elements", [])]
    if kind in ("text", "link"):
        text = node.get("text", "")
        if kind == "link":
            text = f"[{text}]({node['url']})" if text else node["url"]
        for style, mark in MARKS.items():
            text = f"{mark}{text}{mark}" if node.get("style", {}).get(style) else text
        return text
    if kind == "rich_text_list":
        indent, first = "  " * node.get("indent", 0), node.get("offset", 0) + 1
        bullet = "- " if node["style"] == "bullet" else "{}. "
        return "\n".join(indent + bullet.format(n) + part for n, part in enumerate(parts, first))
    if kind == "date":
        return f"<t:{node['timestamp']}:f>"
    if kind == "context":
        return " · ".join(parts)
    if kind in ("section", "header"):
        return _read(node["text"])
    if kind == "rich_text":
        return "\n\n".join(part.strip("\n") for part in parts)
    inner = node.get("text") or "".join(parts)
    return {
        "user": f"<@{node.get('user_id')}>",
        "usergroup": f"<!subteam^{node.get('usergroup_id')}>",
        "mrkdwn": unescape(inner),
        "rich_text_quote": "> " + inner.replace("\n", "\n> "),
        "rich_text_preformatted": f"```{node.get('language', '')}\n{inner}\n```",
    }.get(kind, inner)


def is_card(payload):
    return sum(block["type"] != "actions" for block in payload.get("blocks") or []) > 1


def buttons(payload):
    return [node for node in nodes(payload.get("blocks") or []) if node.get("type") == "button"]
