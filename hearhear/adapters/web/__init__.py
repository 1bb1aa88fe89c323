"""The web page and the HTTP API. Light to import."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from hearhear.bot.app import Bot


async def serve(
    bot: "Bot", host: str, port: int, mounts: "Mapping[str, ASGIApp] | None" = None
) -> None:
    """Until cancelled. `mounts` are apps, by path, that check their own callers."""
    from hearhear.adapters.web.server import listen, run

    with listen(bot.settings, host, port) as listener:
        await run(bot, listener, mounts or {})
