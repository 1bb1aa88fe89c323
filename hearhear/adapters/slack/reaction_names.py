"""Converts between Slack's emoji names and Unicode."""

import emoji

from hearhear.bot.platform.chat_platform import Reaction

# Where Slack's name is not the first that the `emoji` package lists.
_NAMES = {"👍": "+1", "👎": "-1", "🔟": "keycap_ten", "🔵": "large_blue_circle"}


def name_of(symbol: str) -> str:
    bare = symbol.replace("\ufe0f", "")
    return _NAMES.get(bare) or emoji.demojize(symbol, delimiters=("", ""), language="alias")


def reaction(member: str, name: str) -> Reaction | None:
    """None for a workspace's custom emoji."""
    base, _, tone = name.partition("::")
    symbol = emoji.emojize(f":{base}:", language="alias")
    return None if symbol == f":{base}:" else Reaction(member, symbol.replace("\ufe0f", ""), tone)
