"""What a release stored opens whole, and exports as it did."""

import json
from dataclasses import replace

from tests.releases.make import ANN, export_finished, hold

COUNTED = ("debates", "entries", "posts", "votes", "chats", "channels", "spending")


def keeps(now, then):
    """Whether `now` has all that `then` had. It may have gained fields."""
    if isinstance(then, dict):
        return all(key in now and keeps(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(keeps, now, then))
    return now == then


def row_counts(install):
    return {table: install.sql(f"SELECT COUNT(*) FROM {table}")[0][0] for table in COUNTED}


async def test_it_is_read_searched_and_carried_on(install, model):
    plans = install.sql("SELECT debate, body FROM plans")
    entries = install.sql("SELECT debate, number, body FROM entries")
    counts = row_counts(install)
    assert all(counts.values())

    async with install.open() as bot:
        assert row_counts(install) == counts
        records = {id: await bot.store.archive.get(id) for id, _ in plans}
        assert len(records) == 16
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

        (failed,) = (await bot.run("history", ANN, {"search": "zeppel"})).data
        await hold(bot, "retry", id=failed["id"])
        assert (await bot.find(ANN.place, failed["id"])).verdict is not None
        assert len(model.requests) == 2


async def test_its_finished_debates_export_as_they_did(install):
    released = json.loads(install.unpacked("exports.json.gz"))
    async with install.open() as bot:
        exports = await export_finished(bot)
    assert exports.keys() == released.keys()
    for name, then in released.items():
        if name.endswith(".json"):
            assert keeps(json.loads(exports[name]), json.loads(then)), name
        else:
            assert exports[name] == then, name


async def test_its_decisions_are_listed_as_decisions_with_their_memos(install):
    async with install.open() as bot:
        ids = await bot.store.archive.page(None, "", 50, decisions=True)
        records = await bot.store.archive.load(ids)
        assert [each.plan.format for each in records] == ["decision"] * 2
        for record in records:
            verdict = await bot.run("verdict", replace(ANN, place=record.origin), {"id": record.id})
            assert record.debate().speeches[-1].text[:30] in verdict.text
