import asyncio
import stat

import pytest

from hearhear.bot.store import open_store
from hearhear.bot.store.sql import migrations
from hearhear.bot.store.sql.database import StoreError
from hearhear.engine.state.log import Note
from tests.bot.records import followed_by, stored


async def version(address):
    async with open_store(address) as store:
        return (await store.database.read("SELECT MAX(number) FROM migrations"))[0][0]


async def test_several_may_make_one_database_at_once(address):
    assert set(await asyncio.gather(*map(version, [address] * 4))) == {len(migrations.MIGRATIONS)}


async def test_a_later_migration_is_applied_whole_or_not_at_all(address, monkeypatch):
    async with open_store(address) as store:
        record = await stored(store)
    released, change = migrations.MIGRATIONS, "ALTER TABLE debates ADD COLUMN mood TEXT"

    monkeypatch.setattr(migrations, "MIGRATIONS", (*released, lambda _: [change, "NONSENSE"]))
    with pytest.raises(StoreError):
        await version(address)
    monkeypatch.setattr(migrations, "MIGRATIONS", (*released, lambda _: [change]))
    async with open_store(address) as store:
        assert await store.archive.get(record.id) == record

    monkeypatch.setattr(migrations, "MIGRATIONS", released)
    with pytest.raises(StoreError, match="newer hearhear"):
        await version(address)


async def test_a_new_file_is_for_its_owner_alone(tmp_path):
    await version(str(path := tmp_path / "new" / "folder" / "hearhear.db"))
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("address", ["notes.txt", "notes.txt/below.db", ".", "mysql://db/x"])
async def test_an_address_that_is_no_database_is_named_and_left_alone(tmp_path, address):
    (notes := tmp_path / "notes.txt").write_text("Shopping list\n" * 100)
    with pytest.raises(StoreError, match="HEARHEAR_DATABASE"):
        await version(address)
    assert notes.read_text() == "Shopping list\n" * 100


async def test_a_full_disk_is_named_and_loses_nothing(tmp_path):
    async with open_store(str(tmp_path / "small.db")) as store:
        record = await stored(store)
        long, short = (
            followed_by(each, Note(member="a", name="A", text=text))
            for each, text in [(record, "x" * 500_000), (await stored(store), "x")]
        )
        await store.database.write(("PRAGMA max_page_count = 1",))
        results = await asyncio.gather(
            *(store.debates.append(each, "running", None) for each in (long, short)),
            return_exceptions=True,
        )
        assert "disk is full" in str(results[0])
        for each in (long, short):
            length = (await store.ownership.of(each.id)).length
            assert length == len(await store.archive.entries_after(each.id, 0))

        await store.database.write(("PRAGMA max_page_count = 100000",))
        assert await store.debates.append(long, "running", None)
