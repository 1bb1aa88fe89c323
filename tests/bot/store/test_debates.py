import asyncio
import time

import pytest

from hearhear.bot.store import open_store
from hearhear.bot.store.debates import StartLimits
from hearhear.bot.store.ownership import Superseded
from hearhear.bot.store.posts import Post
from hearhear.bot.store.sql.database import StoreError
from hearhear.engine.state.log import Announcement, Halt, Note, Resumption, Speech
from tests.bot.records import HERE, THERE, followed_by, planned, stored

ODD_TEXT = "Robert'); DROP TABLE debates;-- 100% ? %s \0 \\ 🙂"


def note(text="A fact", member="bob"):
    return Note(member=member, name=member.title(), text=text)


async def test_a_debate_comes_back_whole_from_a_new_connection(address):
    async with open_store(address) as store:
        record = followed_by(await stored(store, ODD_TEXT), note(ODD_TEXT))
        assert await store.debates.append(record, "running", None)
    async with open_store(address) as store:
        assert await store.archive.get(record.id) == record
        assert await store.archive.get(ODD_TEXT) is None


async def test_of_many_entries_for_one_number_exactly_one_is_stored(store):
    record = await stored(store)
    rivals = [followed_by(record, note(str(n))) for n in range(20)]
    won = await asyncio.gather(*(store.debates.append(each, "running", None) for each in rivals))
    assert sum(won) == 1
    assert (await store.archive.get(record.id)).log == rivals[won.index(True)].log


async def test_a_step_cannot_be_answered_twice_and_its_failure_spares_other_writes(store):
    record = followed_by(await stored(store), Announcement(step="topic", text="Once"))
    await store.debates.append(record, "running", None)
    again = followed_by(record, Announcement(step="topic", text="Twice"))
    other = followed_by(await stored(store), note())
    failed, spared = await asyncio.gather(
        store.debates.append(again, "running", None),
        store.debates.append(other, "running", None),
        return_exceptions=True,
    )
    assert isinstance(failed, StoreError) and spared is True
    assert (await store.ownership.of(record.id)).length == 1


async def test_a_former_owner_can_neither_append_nor_post_nor_release(store):
    record = await stored(store)
    former = await store.ownership.take(record.id, "first", 0)
    assert await store.ownership.take(record.id, "slow", 0) is None
    present = await store.ownership.take(record.id, "second", former)

    assert not await store.debates.append(followed_by(record, note()), "running", former)
    with pytest.raises(Superseded):
        await store.posts.save(Post(record.id, "speech", 0, 1), former)
    with pytest.raises(Superseded):
        await store.ownership.release(record.id, former, 0, None, delivered=True)
    assert await store.debates.append(followed_by(record, note()), "running", present)


async def test_a_debate_is_not_released_with_an_entry_that_its_owner_has_not_seen(store):
    record = await stored(store)
    epoch = await store.ownership.take(record.id, "owner", 0)
    await store.debates.append(followed_by(record, note()), "running", None)
    assert not await store.ownership.release(record.id, epoch, 0, None, delivered=True)
    assert await store.ownership.release(record.id, epoch, 1, None, delivered=False)
    assert await store.ownership.due([]) == {}
    assert await store.ownership.due(["discord"]) == {record.id: "discord"}


async def test_the_first_message_named_for_a_post_is_the_one_that_stays(store):
    post = Post((await stored(store)).id, "speech", 0, 1, phase="after")
    await store.posts.save(post, 0)
    assert [await store.posts.record_message(post, id) for id in ("A", "B")] == ["A", "A"]
    assert [each.phase for each in await store.posts.with_message("A")] == ["after"]


@pytest.mark.parametrize("start_limits", [StartLimits(at_once=3), StartLimits(per_hour=3)])
async def test_limits_hold_across_connections(address, start_limits):
    records = [await planned() for _ in range(20)]
    async with open_store(address) as one, open_store(address) as two:
        stores = [one, two] * 10
        made = await asyncio.gather(
            *(s.debates.create(r, None, start_limits) for s, r in zip(stores, records, strict=True))
        )
    assert sum(made) == 3


async def test_one_request_makes_one_debate_in_each_scope(store):
    records = [await planned(scope=scope) for scope in (HERE, HERE, THERE)]
    made = [await store.debates.create(record, "request", StartLimits()) for record in records]
    assert made == [True, False, True]
    assert await store.archive.latest(HERE, request="request") == records[0].id


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("cafe", ["Cafés beat pubs"]),
        ("PUB beats", ["Cafés beat pubs"]),
        ("beat", ["Trams beat cars", "Cafés beat pubs"]),
        ("汽车", ["城市应该禁止汽车"]),
        ("车", ["城市应该禁止汽车"]),
        ("车汽", []),
        ("ガソリン", ["東京はｶﾞｿﾘﾝ車を禁止すべきだ"]),
        ("京東", []),
        ("자동차", ["전기자동차를 금지해야 한다"]),
        ("سيارة", ["يجب حظر السَّيَّارات في الأسواق"]),
        ("اسواق", ["يجب حظر السَّيَّارات في الأسواق"]),
        ("السيا", ["يجب حظر السَّيَّارات في الأسواق"]),
        ("Lodz", ["Łódź needs nationalization"]),
        ("ŁÓD nationaliz", ["Łódź needs nationalization"]),
        ("tra", ["Trams beat cars"]),
        ("rams", []),
        ("scope", []),
        ('"trams* -(cars', ["Trams beat cars"]),
        ("zeppelin", []),
        ("%", []),
        ("against", []),
        ("the tram", []),
        ("a\u19b0b", []),
    ],
)
async def test_search_finds_words_in_its_own_scope_and_takes_no_syntax(store, query, found):
    for topic in (
        "Cafés beat pubs", "Trams beat cars", "城市应该禁止汽车", "東京はｶﾞｿﾘﾝ車を禁止すべきだ",
        "전기자동차를 금지해야 한다", "يجب حظر السَّيَّارات في الأسواق", "Łódź needs nationalization",
    ):  # fmt: skip
        await stored(store, topic)
        await stored(store, topic, THERE)
    records = await store.archive.load(await store.archive.page(HERE, query, 10))
    assert [(record.plan.topic, record.scope) for record in records] == [(t, HERE) for t in found]


async def test_an_index_that_was_cut_short_is_finished_at_the_next_start(address):
    async with open_store(address) as store:
        ids = [(await stored(store, f"Łódź {n}")).id for n in range(3)]
        await store.database.write(
            ("SELECT 1",),
            ("DELETE FROM search",),
            ("INSERT INTO search_backlog SELECT id FROM debates",),
            ("UPDATE plans SET body = '{}' WHERE debate = ?", ids[1]),
        )
    async with open_store(address) as store:
        assert await store.archive.page(HERE, "lodz", 10) == [ids[2], ids[0]]
        older = await store.archive.page(
            HERE, "lodz", 10, before=await store.archive.serial(ids[2])
        )
        assert older == [ids[0]]


async def test_speeches_are_searched_once_a_debate_ends_and_not_after_it_is_deleted(store):
    speech = Speech(seat="pro", speaker="Ada", side="pro", stage="opening", text="Zeppelins fly.")
    record = followed_by(await stored(store), speech)
    await store.debates.append(record, "running", None)
    await store.debates.append(followed_by(record, Halt(status="stopped", reason="")), "stopped", 0)
    assert await store.archive.page(HERE, "zeppelin", 10) == [record.id]
    await store.debates.delete(record.id)
    await stored(store, "Its successor may reuse the serial number")
    assert await store.archive.page(HERE, "zeppelin", 10) == []


async def test_debates_that_go_on_again_keep_to_the_limit_across_connections(address):
    async with open_store(address) as one, open_store(address) as two:
        resumed = []
        for _ in range(6):
            halted = followed_by(await stored(one), Halt(status="failed", reason=""))
            await one.debates.append(halted, "failed", None)
            resumed.append(followed_by(halted, Resumption()))
        appends = (
            store.debates.append(record, "running", None, at_once=2)
            for store, record in zip([one, two] * 3, resumed, strict=True)
        )
        assert sum(await asyncio.gather(*appends)) == await one.debates.count_active(HERE) == 2


async def test_a_members_latest_debate_is_told_from_the_channels(store):
    anns, bobs = await stored(store), await stored(store, starter="bob")
    assert await store.archive.latest(HERE, status="running") == bobs.id
    assert await store.archive.latest(HERE, status="running", principal="ann") == anns.id


async def test_a_suspended_debate_has_no_owner_and_nothing_due_and_its_posts_clear(store):
    record = await stored(store)
    epoch, post = await store.ownership.take(record.id, "one", 0), Post(record.id, "key", 0, 1)
    await store.posts.save(post, epoch)
    await store.ownership.suspend(record.id, time.time() + 900)
    assert await store.ownership.due(["discord"]) == {}
    with pytest.raises(Superseded):
        await store.ownership.confirm(record.id, epoch)
    assert await store.posts.clear(record.id) == [post]
    assert await store.posts.record_message(post, "late") is None
