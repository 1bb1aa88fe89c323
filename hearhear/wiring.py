"""The one place where the parts are put together."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from hearhear.bot.app import Bot
from hearhear.bot.store import open_store
from hearhear.providers.pool import ModelPool
from hearhear.providers.prices import cost
from hearhear.providers.search import open_search
from hearhear.settings import Settings

Progress = Callable[[str, int, int | None], None]


@asynccontextmanager
async def open_bot(settings: Settings, progress: Progress | None = None) -> AsyncIterator[Bot]:
    async with AsyncExitStack() as stack:
        search = open_search(settings)
        store = await stack.enter_async_context(open_store(settings.hearhear_database))
        models = ModelPool(settings, progress)
        stack.push_async_callback(models.close)
        yield await stack.enter_async_context(aclosing(Bot(settings, store, models, search, cost)))
