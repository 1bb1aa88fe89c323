import asyncio
import gzip
import json
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path

import pytest

from hearhear.adapters import discord, slack
from hearhear.wiring import open_bot, work
from testkit.standins.discord import DiscordStandin
from testkit.standins.discord.world import INVITED
from testkit.standins.models import ModelStandin
from testkit.standins.postgres import fresh_database
from testkit.standins.slack import SlackStandin
from tests.releases import chats
from tests.releases.make import SETTINGS

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/public.txt"))
PLATFORMS = {
    "discord": (discord, DiscordStandin, chats.restore_discord),
    "slack": (slack, SlackStandin, chats.restore_slack),
}


class Install:
    """A copy of one of a release's databases, and of the chats that it posted to."""

    def __init__(self, release, dialect, address, model):
        self.release, self.folder = release, release / dialect
        self.address, self.model = address, model
        self.index = _read(self.folder / "index.json")
        self._postgres = dialect == "postgres"
        if self._postgres:
            self.sql(self.unpacked("database.sql.gz"))
        else:
            Path(address).write_bytes(self.unpacked("database.db.gz"))
        # A turn that was open at the release must be open whenever the tests run.
        self.sql("""UPDATE entries SET body = replace(body, '"deadline":"2', '"deadline":"3')""")

    def unpacked(self, name):
        return gzip.decompress((self.folder / name).read_bytes())

    def sql(self, statement):
        if self._postgres:
            import psycopg
        connect = psycopg.connect if self._postgres else sqlite3.connect
        with closing(connect(self.address)) as connection:
            cursor = connection.execute(statement)
            rows = cursor.fetchall() if statement[:6] == "SELECT" else None
            connection.commit()
        return rows

    def open(self, env=None):
        env = SETTINGS | {"HEARHEAR_DATABASE": self.address} | (env or {})
        return open_bot(self.model.settings(**{name.lower(): env[name] for name in env}))

    @asynccontextmanager
    async def serving(self, platform):
        """Runs what `hearhear serve` and `hearhear worker` do, on one platform."""
        adapter, standin, restore = PLATFORMS[platform]
        async with AsyncExitStack() as stack:
            chat = standin()
            restore(chat, json.loads(self.unpacked("chats.json.gz"))[platform])
            self._grant_as_released(chat)
            await stack.enter_async_context(chat)
            bot = await stack.enter_async_context(self.open(chat.env))
            jobs = [adapter.serve(bot), bot.keep_running()] + (
                [work(bot)] if self._postgres else []
            )
            for job in jobs:
                stack.push_async_callback(_cancel, asyncio.create_task(job))
            await chat.connected()
            yield chat, bot

    def _grant_as_released(self, chat):
        """The bot has only the rights that the release asked for."""
        if chat.platform == "slack":
            chat.manifest = _read(self.release / "slack-manifests.json")["socket"]
            chat.scopes = chat.manifest["oauth_config"]["scopes"]["bot"]
        else:
            granted = _read(self.release / "discord-install.json")["permissions"]
            for channel in chat.world.channels.values():
                channel.denied = INVITED & ~granted


def _read(path):
    return json.loads(path.read_text("utf-8"))


async def _cancel(task):
    task.cancel()
    await asyncio.wait([task])


@contextmanager
def _empty_database(dialect, folder):
    if dialect == "sqlite":
        yield str(folder / "hearhear.db")
    else:
        with fresh_database() as url:
            yield url


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
async def model():
    async with ModelStandin() as standin:
        yield standin


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def install(request, release, model, tmp_path):
    with _empty_database(request.param, tmp_path) as address:
        yield Install(release, request.param, address, model)
