from contextlib import AsyncExitStack

import pytest

from tests.chat.server import PLATFORMS, Server


@pytest.fixture(params=PLATFORMS)
async def start(request):
    """Starts the bot, with the given settings, between the stand-ins of a platform and a model."""
    async with AsyncExitStack() as stack:

        async def start(**settings):
            return await stack.enter_async_context(Server(request.param, **settings))

        yield start


@pytest.fixture
async def server(start):
    return await start()
