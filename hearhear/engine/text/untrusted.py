"""Wraps untrusted text for a prompt, so that it cannot imitate the prompt's own markup."""

import re
from functools import lru_cache

from hearhear.engine.values import estimate_tokens

# Only our own tags are disarmed, so that `List<int>` and `<div>` reach a code review unchanged.
MARKUP = (
    "ballot", "claim", "commands", "context", "debate", "draft", "earlier", "evidence", "findings",
    "forfeit", "instruction", "instructions", "marks", "memory", "motion", "note", "notes",
    "persona", "question", "side", "speech", "standings", "system", "topic", "transcript",
)  # fmt: skip
_FILLER = r"[\s/\u200b-\u200f\u2060\ufeff]{0,20}"


def quoted(tag: str, text: str, /, **attributes: object) -> str:
    opening = "".join(f' {name}="{inline(str(value))}"' for name, value in attributes.items())
    return f"<{tag}{opening}>\n{_imitation(tag).sub('‹', text)}\n</{tag}>"


def inline(text: str) -> str:
    """A name or label, fit to stand in an attribute or in the middle of an instruction."""
    return " ".join(text.split()).replace("<", "‹").replace(">", "›").replace('"', "'")


def beginning(text: str, tokens: int) -> str:
    """As much of `text` as fits in that many tokens. It says so if there is more."""
    if estimate_tokens(text) <= tokens:
        return text
    kept = text.encode(errors="replace")[: (tokens - 12) * 7 // 2].decode(errors="ignore")
    return f"{kept}\n(The rest is left out for room.)"


@lru_cache(maxsize=64)
def _imitation(tag: str) -> re.Pattern[str]:
    names = "|".join((re.escape(tag), *MARKUP))
    # `<|` opens the control tokens of most chat templates.
    return re.compile(rf"[<＜](?=\|\w|{_FILLER}(?:{names})\b)", re.IGNORECASE)
