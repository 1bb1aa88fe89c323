"""What any release stored opens whole."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hearhear.bot.store.sql.migrations import MIGRATIONS
from hearhear.wiring import open_bot
from testkit.standins.models import ModelStandin
from tests.bot.store.released.make import ANN, hold

RELEASED = Path(__file__).with_name("released")


def keeps(now, then):
    """Whether `now` has all that `then` had. It may have gained fields."""
    if isinstance(then, dict):
        return all(key in now and keeps(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(keeps, now, then))
    return now == then


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_released_database_is_read_searched_and_carried_on(version, tmp_path):
    path = tmp_path / "hearhear.db"
    path.write_bytes(gzip.decompress((RELEASED / f"{version}.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as file:
        plans = file.execute("SELECT debate, body FROM plans").fetchall()
        entries = file.execute("SELECT debate, number, body FROM entries").fetchall()

    async with ModelStandin() as model, open_bot(model.settings()) as bot:
        records = {id: await bot.store.archive.get(id) for id, _ in plans}
        assert len(records) == 5
        for id, body in plans:
            assert keeps(records[id].plan.model_dump(mode="json"), json.loads(body))
        for id, number, body in entries:
            assert keeps(records[id].log[number - 1].model_dump(mode="json"), json.loads(body))

        history = (await bot.run("history", ANN, {})).data
        assert [each["status"] for each in history] == ["failed", "stopped", *["completed"] * 2]
        assert history[-1]["votes"]["after"] == {"pro": 1}
        assert (await bot.run("settings", ANN, {})).data["language"] == "French"
        assert (await bot.run("leaderboard", ANN, {})).data["debates"] == 2
        assert [each.message for each in await bot.store.chats.latest(ANN.place, 9)] == ["Hello"]

        (failed,) = (await bot.run("history", ANN, {"search": "zeppelin"})).data
        await hold(bot, "retry", id=failed["id"])
        assert (await bot.find(ANN.place, failed["id"])).verdict is not None
        assert len(model.requests) == 2
