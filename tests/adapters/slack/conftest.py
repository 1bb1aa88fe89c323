import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from hearhear.adapters import slack as adapter
from hearhear.adapters.slack.api import open_api
from hearhear.adapters.slack.incoming.request import place_of
from hearhear.adapters.slack.platform import SlackPlatform
from hearhear.wiring import open_bot
from testkit.standins.scripted import SPEC, ScriptedModel
from testkit.standins.slack import SlackStandin
from testkit.standins.slack.state import TEAM
from tests.adapters.slack.debates import settings_for


@pytest.fixture
async def slack():
    async with SlackStandin() as standin:
        yield standin


@pytest.fixture
def general(slack):
    return slack.channel("general")


@pytest.fixture
def place(slack):
    """A channel that the bot is in."""
    return place_of(TEAM, slack.channel("floor", joined=True))


@pytest.fixture
async def platform(slack):
    async with open_api(settings_for(slack)) as api:
        yield SlackPlatform(api)


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def serving(model):
    """Starts a bot on the test's database, as often as the test likes."""

    @asynccontextmanager
    async def start(slack, **overrides):
        async with open_bot(settings_for(slack, hearhear_model=SPEC, **overrides)) as bot:
            bot.models.register(SPEC, model)
            tasks = [asyncio.create_task(job) for job in (adapter.serve(bot), bot.keep_running())]
            try:
                await asyncio.wait_for(bot.services.platforms.wait("slack"), 60)
                yield bot
            finally:
                for task in tasks:
                    task.cancel()
                    with suppress(asyncio.CancelledError):
                        await task
        await slack.drop_connection()

    return start


@pytest.fixture
async def bot(slack, serving):
    async with serving(slack) as running:
        await slack.connected()
        yield running
