"""Turns Slack's message markup back into what the member typed."""

import re
from collections.abc import Mapping

import emoji

from hearhear.i18n import _

_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_UNNAMED = re.compile(r"<[@#](\w+)\|?>")
_MENTION = re.compile(r"<([@#][A-Z0-9]+)(?:\|([^<>]*))?>")
# Only at the start of a word: `model:ollama:a:b` holds no emoji.
_SHORTCODES = re.compile(r"(?<!\S)(?::[\w+-]+:)+")
_SKIN_TONE = re.compile(r":skin-tone-[2-6]:")


def unnamed(text: str) -> list[str]:
    """The ids of the members and channels that are mentioned without a name."""
    return list(dict.fromkeys(_UNNAMED.findall(text)))


def as_typed(text: str, names: Mapping[str, str]) -> str:
    """`names` holds names by id. A mention comes out as `<@id|name>`."""
    text = _MARKUP.sub(lambda match: _shown(match[1], match[2], names), text)
    text = _SHORTCODES.sub(
        lambda match: emoji.emojize(_SKIN_TONE.sub("", match[0]), language="alias"), text
    )
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def with_named_mentions(text: str, names: Mapping[str, str]) -> str:
    """For a form's text, in which nothing else is markup."""
    return _MENTION.sub(lambda match: _shown(match[1], match[2], names), text)


def with_plain_mentions(text: str) -> str:
    """Replaces each member's or user group's mention with `@name`."""
    return re.sub(r"<(?:@\w+\||!subteam\^\w+\|@?)([^<>]*)>", r"@\1", text)


def _shown(target: str, label: str | None, names: Mapping[str, str]) -> str:
    sigil, name = target[:1], target[1:]
    if sigil == "@":
        label = label or re.sub("[<>]", "", names.get(name) or _("someone"))
        return f"<@{name}|{label}>"
    if sigil == "#":
        return "#" + (label or names.get(name) or _("a-channel"))
    if target.startswith("!subteam^"):
        label = label or "@" + _("a-group")
        return f"<{target}|{label}>"
    if sigil == "!":
        return label if label and "^" in name else f"@{name}"
    if not label or target in (label, f"http://{label}", f"https://{label}", f"mailto:{label}"):
        return label or target
    return f"{label} ({target})"
