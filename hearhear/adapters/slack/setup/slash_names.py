"""What each command is called in Slack, where all apps share one set of names."""

import re

from hearhear.bot.commands import COMMANDS
from hearhear.engine.errors import InputError

UMBRELLA = "hearhear"
# One of these in a manifest makes Slack refuse all of its commands.
_BUILT_IN = re.compile(
    "status|topic|search|remind|me|join|leave|open|mute|who|feed|msg|away|dnd|shrug|collapse"
    "|expand|shortcuts|pro|invite|archive|rename|dm|apps|active|remove|kick|huddle|feedback"
)


def slash_names(setting: str) -> dict[str, str]:
    """Slack's name for each top-level command, and for the one that holds them all."""
    names = {name: name for name, c in COMMANDS.items() if c.top_level}
    names[UMBRELLA] = UMBRELLA
    for entry in filter(str.strip, setting.lower().split(",")):
        ours, _, theirs = (part.strip().removeprefix("/") for part in entry.partition("="))
        if ours not in names:
            raise _setting_error(f"`{ours}` is not one of {', '.join(names)}")
        if not re.fullmatch(r"[a-z0-9_-]{1,31}", theirs):
            raise _setting_error(f"`{ours}` needs a name of 1 to 31 letters, digits, `-` or `_`")
        if _BUILT_IN.fullmatch(theirs):
            raise _setting_error(f"`/{theirs}` is one of Slack's own commands")
        names[ours] = theirs
    if len(set(names.values())) < len(names):
        raise _setting_error("two commands have the same name")
    return names


def renamed(text: str, names: dict[str, str]) -> str:
    """Rewrites commands in the bot's text, such as `/history`, to their configured names."""
    return re.sub(
        rf"(?<=`)/({'|'.join(names)})(?![\w/-])", lambda match: f"/{names[match[1]]}", text
    )


def _setting_error(cause: str) -> InputError:
    return InputError(
        f"HEARHEAR_SLACK_COMMANDS: {cause}. Write it like `history=debates,ask=judge`."
    )
