"""Which of the gateway's shards this process runs, and when it may log in."""

import re

from hearhear.engine.errors import InputError
from hearhear.settings import Settings

_RANGE = re.compile(r"\s*(\d{1,6})\s*(?:[-–]\s*(\d{1,6})\s*)?")


def shard_ids(settings: Settings) -> list[int] | None:
    """None is all of them."""
    text, count = settings.hearhear_discord_shard_ids, settings.hearhear_discord_shards
    if text is None:
        return None
    if count is None:
        raise InputError(
            "HEARHEAR_DISCORD_SHARD_IDS needs HEARHEAR_DISCORD_SHARDS, the number of shards in all."
        )
    ids: set[int] = set()
    for part in text.split(","):
        match = _RANGE.fullmatch(part)
        if not match or not int(match[1]) <= int(match[2] or match[1]) < count:
            raise InputError(
                f"HEARHEAR_DISCORD_SHARD_IDS cannot be {text!r}. Name shards from 0 to "
                f"{count - 1}, alone or as ranges, with commas between: `0-3` or `0,2`."
            )
        ids.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return sorted(ids)


def login_pause(total: int, remaining: int, resets_in: float, shards: int) -> float:
    """Discord resets the token of a bot that uses up a day's logins, as a crash loop would.

    Once half are gone, the rest are spread over the time that is left.
    """
    if remaining * 2 >= total:
        return 0
    return resets_in / max(remaining // shards, 1)
