import asyncio
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest

from hearhear.bot.platform.scope import TERMINAL, WEB, Invocation, Member, Place, Scope
from hearhear.bot.store import open_store
from hearhear.bot.store.sql.database import StoreError
from hearhear.engine.errors import InputError
from hearhear.wiring import copy_database, open_bot, work
from testkit.standins.models import ModelStandin
from testkit.standins.postgres import fresh_database
from tests.coach import CLOSING, OPENING, coaching

pytestmark = pytest.mark.postgres
ANN = Member("ann", "Ann", manager=True)


@pytest.fixture
def url():
    with fresh_database() as url:
        yield url


@pytest.fixture
async def model():
    async with ModelStandin() as model:
        yield model


@asynccontextmanager
async def worker(settings):
    async with open_bot(settings) as bot:
        working = asyncio.create_task(work(bot))
        try:
            yield bot
        finally:
            working.cancel()
            await asyncio.wait([working])


async def debated(bot, scope, **arguments):
    arguments = {"topic": "Cats beat dogs", "rounds": 1} | arguments
    id = (await bot.run("debate", Invocation(Place(scope), ANN), arguments)).debate
    async for _ in bot.follow(id):
        pass
    return await bot.find(Place(scope), id)


async def test_a_worker_runs_what_serve_takes_and_counts_it_in_its_metrics(url, model):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    settings = model.settings(hearhear_database=url, hearhear_metrics_port=port)
    async with open_bot(settings) as serve, worker(settings), aiohttp.ClientSession() as session:
        debate = await debated(serve, WEB)
        metrics = await (await session.get(f"http://127.0.0.1:{port}/metrics")).text()
    assert (debate.status, len(debate.speeches), len(model.requests)) == ("completed", 4, 6)
    assert serve.services.activity["entries", "speech"] == 0
    assert 'hearhear_entries_total{kind="speech"} 4.0' in metrics


async def test_a_worker_wakes_a_debate_whose_time_has_come(url, model):
    settings = model.settings(hearhear_database=url, hearhear_turn_minutes=0.02)
    async with open_bot(settings) as serve, worker(settings):
        debate = await debated(serve, WEB, play="con")
    assert "forfeit" in [entry.kind for entry in debate.log]


async def test_a_terminal_needs_no_worker(url, model):
    async with open_bot(model.settings(hearhear_database=url)) as bot:
        assert (await debated(bot, TERMINAL)).status == "completed"


async def test_a_copy_holds_everything_and_takes_new_debates(url, model, tmp_path):
    from hearhear.bot.cluster.copying import TABLES

    source, here = tmp_path / "old.db", Invocation(Place(TERMINAL), ANN)
    async with open_bot(model.settings(hearhear_database=str(source))) as bot:
        await debated(bot, TERMINAL, topic="Zeppelins \0 beat trams")
        await bot.run("vote", here, {"side": "pro"})
        await bot.run("chat", here, {"message": "Hello"})
        await bot.run("ask", here, {"question": "Why?"})
        await bot.run("settings", here, {"language": "French"})
        before = await bot.find(here.place), await bot.run("usage", here, {})
        tables = await bot.store.database.read(
            "SELECT name FROM sqlite_schema WHERE type = 'table'"
        )
    assert {name for (name,) in tables if not name.startswith("search")} == {*TABLES, "migrations"}

    assert "Copied 1 debate" in await copy_database(source, url)
    with pytest.raises(InputError, match="in use already"):
        await copy_database(source, url)

    async with open_bot(model.settings(hearhear_database=url)) as bot:
        assert (await bot.find(here.place), await bot.run("usage", here, {})) == before
        assert len((await bot.run("history", here, {"search": "zeppelin"})).data) == 1
        assert (await debated(bot, TERMINAL)).plan.options.language == "French"
        await bot.run("chat", here, {"message": "Again"})


async def test_a_copy_holds_schedules_and_their_suggestions(url, model, tmp_path):
    here = Invocation(Place(Scope("slack", "T1", "C1")), ANN)
    async with open_bot(model.settings(hearhear_database=str(tmp_path / "old.db"))) as bot:
        await bot.run("schedule", here, {"when": "0 12 29 2 *", "theme": "Pets"})
        await bot.run("suggest", here, {"topic": "Cats beat dogs"})
        shown = [await bot.run(name, here, {}) for name in ("schedule", "topics")]
    await copy_database(tmp_path / "old.db", url)
    async with open_bot(model.settings(hearhear_database=url)) as bot:
        assert [await bot.run(name, here, {}) for name in ("schedule", "topics")] == shown
    assert "Cats beat dogs · 👍 1" in shown[1].text


async def test_a_copy_holds_coaching_and_records(url, model, tmp_path):
    here, model.script = Invocation(Place(TERMINAL), ANN), coaching
    async with open_bot(model.settings(hearhear_database=str(tmp_path / "old.db"))) as bot:
        id = (await bot.run("debate", here, {"topic": "Cars", "rounds": 1, "play": "pro"})).debate
        speeches = [OPENING, CLOSING]
        async for event in bot.follow(id):
            if getattr(event, "kind", "") == "summons":
                await bot.run("speak", here, {"text": speeches.pop(0)})
        shown = [await bot.run(name, here, {}) for name in ("coach", "record")]
    await copy_database(tmp_path / "old.db", url)
    model.requests.clear()
    async with open_bot(model.settings(hearhear_database=url)) as bot:
        assert [await bot.run(name, here, {}) for name in ("coach", "record")] == shown
        assert not model.requests and len(shown[1].data["results"]) == 1
        await bot.store.database.write(("DELETE FROM coachings",))
        assert (await bot.run("coach", here, {})).text == shown[0].text


async def test_a_copy_that_differs_is_rolled_back(url, model, tmp_path):
    async with open_bot(model.settings(hearhear_database=str(tmp_path / "old.db"))) as bot:
        await debated(bot, TERMINAL)
    async with open_store(url) as store:
        await store.database.write(("ALTER TABLE spending ALTER model TYPE CHAR(99)",))
        with pytest.raises(StoreError, match="spending differed"):
            await copy_database(tmp_path / "old.db", url)
        assert await store.archive.page(TERMINAL, "", 1) == []


async def test_a_wrong_address_never_shows_its_password(url):
    wrong = url.replace("postgres@", "nobody:hunter2@")
    for address in (wrong, wrong.replace("hunter2", "hunter2%zz")):
        with pytest.raises(StoreError, match="HEARHEAR_DATABASE") as raised:
            async with open_store(address):
                pass
        assert "hunter2" not in str(raised.value)
