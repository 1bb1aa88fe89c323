"""The one place where the parts are put together."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path

from hearhear.bot.app import Bot
from hearhear.bot.background import Background
from hearhear.bot.debates.open_debates import OpenDebates
from hearhear.bot.debates.voting import Voting
from hearhear.bot.delivery.cards import CardUpdater
from hearhear.bot.platform.registry import PlatformRegistry
from hearhear.bot.running.dispatch import LocalDispatcher
from hearhear.bot.services import Services
from hearhear.bot.store import open_store, sqlite_path
from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.ports import LoadProgress
from hearhear.providers.calls.pool import ModelPool
from hearhear.providers.prices import cost
from hearhear.providers.search import open_search
from hearhear.settings import POSTGRES_SCHEMES, Settings


@asynccontextmanager
async def open_bot(settings: Settings, progress: LoadProgress | None = None) -> AsyncIterator[Bot]:
    async with AsyncExitStack() as stack:
        search = open_search(settings)
        store = await stack.enter_async_context(open_store(settings.hearhear_database))
        models = ModelPool(settings, progress)
        stack.push_async_callback(models.close)
        platforms, background = PlatformRegistry(), Background()
        cards = CardUpdater(store, platforms, background, settings.hearhear_retry_seconds)
        services = Services(
            settings=settings,
            store=store,
            models=models,
            search=search,
            price=cost,
            catalog=Catalog(settings.hearhear_prompts),
            platforms=platforms,
            voting=Voting(store, platforms, cards.refresh_soon),
            cards=cards,
            open_debates=OpenDebates(store),
            background=background,
            activity=Counter(),
        )
        if settings.uses_postgres:
            from hearhear.bot.cluster.queue import open_queue

            bot = Bot(services, await stack.enter_async_context(open_queue(services)))
        else:
            bot = Bot(services, LocalDispatcher(services))
        yield await stack.enter_async_context(aclosing(bot))


def require_postgres(settings: Settings) -> None:
    if not settings.uses_postgres:
        raise InputError(
            "Workers need HEARHEAR_DATABASE to be a postgresql:// URL. "
            "With SQLite, `hearhear serve` runs the debates itself."
        )


async def work(bot: Bot) -> None:
    """Run and post debates from the queue, until cancelled."""
    require_postgres(bot.settings)
    from hearhear.bot.cluster.queue import QueueDispatcher
    from hearhear.bot.cluster.worker import Worker

    assert isinstance(bot.dispatcher, QueueDispatcher)
    with bot.metrics():
        await Worker(bot.services, bot.dispatcher).run()


async def copy_database(source: str | Path, target: str) -> str:
    """Returns a line that says what was copied."""
    path = sqlite_path(str(source))
    if not await asyncio.to_thread(path.is_file):
        raise InputError(f"There is no SQLite file at {source}.")
    if not target.startswith(POSTGRES_SCHEMES):
        raise InputError("The copy must go to a postgresql:// URL.")
    async with open_store(str(path)), open_store(target):
        from hearhear.bot.cluster.copying import copy_tables

        counts = await asyncio.to_thread(copy_tables, path, target)
    debates, rows = counts["debates"], sum(counts.values())
    return (
        f"Copied {debates:,} {'debate' if debates == 1 else 'debates'} ({rows:,} rows in all) "
        "and verified every row. Set HEARHEAR_DATABASE to the new URL."
    )
