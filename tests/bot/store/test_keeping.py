"""Votes, spending, chats and what is deleted."""

import asyncio
import time

from hearhear.bot.platform.scope import Place, Scope
from hearhear.bot.store import open_store
from hearhear.bot.store.chats import Exchange
from hearhear.bot.store.votes import VoteRow, VoteTarget
from hearhear.engine.debate import AnsweredQuestion
from hearhear.engine.state.log import Halt, Note
from hearhear.engine.values import Usage
from tests.bot.records import HERE, THERE, followed_by, stored


async def test_a_recount_keeps_the_known_order_and_a_vote_cast_meanwhile(store):
    id = (await stored(store)).id
    target = VoteTarget(id, "after", "message")
    for vote in (VoteRow("ann", "con"), VoteRow("ann", "pro"), VoteRow("bob", "con")):
        await store.votes.add(target, vote)
    as_of = time.time_ns()
    await store.votes.add(target, VoteRow("cat", "pro"))
    await store.votes.reconcile(target, [VoteRow("ann", "pro"), VoteRow("ann", "con")], as_of)
    assert (await store.votes.count([id]))[id].after == {"pro": 2}


async def test_reservations_hold_a_budget_across_connections(address):
    async with open_store(address) as one, open_store(address) as two:
        asked = [
            s.spending.reserve(str(n), "a", 30, 100, 60) for n, s in enumerate([one, two] * 10)
        ]
        granted = await asyncio.gather(*asked)
        assert sum(granted) == 3
        assert await one.spending.reserve("other server", "b", 30, 100, 60)

        usage = Usage(calls=1, input_tokens=6, output_tokens=4)
        await one.spending.record("a", "model", usage, str(granted.index(True)))
        assert not await two.spending.reserve("too many", "a", 31, 100, 60)
        assert await two.spending.reserve("just enough", "a", 30, 100, 60)
        await two.spending.record("a", "model", usage, None)
        assert await one.spending.by_model("a", 1) == {"model": usage + usage}


async def test_tokens_that_a_crashed_process_set_aside_come_free(store):
    assert await store.spending.reserve("crashed", "a", 100, 100, -1)
    assert await store.spending.reserve("alive", "a", 100, 100, 60)


async def test_an_event_is_first_seen_once(store):
    assert sum(await asyncio.gather(*(store.seen_events.first("event") for _ in range(5)))) == 1


async def test_a_document_is_replaced_and_deleted(store):
    for text in ("old", "new"):
        await store.installations.put("T1", text)
    assert await store.installations.get("T1") == "new"
    await store.installations.delete("T1")
    assert await store.installations.get("T1") is None


async def test_retention_deletes_old_debates_that_have_ended(store):
    old, recent, still_going = [await stored(store, days_ago=days) for days in (31, 29, 31)]
    for record in (old, recent):
        await store.debates.append(
            followed_by(record, Halt(status="failed", reason="")), "failed", 0
        )
    await store.erasure.expire(0)
    assert len(await store.archive.page(HERE, "", 10)) == 3
    await store.erasure.expire(30)
    assert await store.archive.page(HERE, "", 10) == [still_going.id, recent.id]
    assert await store.archive.entries_after(old.id, 0) == ()


async def test_forgetting_a_member_reaches_only_as_far_as_asked(store):
    elsewhere = Scope("discord", "2", "30")
    for scope in (HERE, THERE, elsewhere):
        await stored(store, scope=scope, starter="bob")
        await store.chats.add(Place(scope), Exchange("bob", "Bob", "Hi", "hearhear", "Hello"))
    anns = followed_by(await stored(store), Note(member="bob", name="Bob", text="My secret"))
    await store.debates.append(anns, "running", None)

    assert await store.erasure.forget("bob", HERE, whole_server=False) == 1
    assert "secret" not in str(await store.archive.entries_after(anns.id, 0))
    assert await store.chats.latest(Place(HERE), 5) == []
    assert await store.erasure.forget("bob", HERE, whole_server=True) == 1
    assert len(await store.chats.latest(Place(elsewhere), 5)) == 1
    assert await store.erasure.forget("bob", None, whole_server=True) == 1
    assert await store.archive.page(None, "", 10) == [anns.id]


async def test_questions_to_the_judge_go_with_their_asker_and_with_their_debate(store):
    record = await stored(store, days_ago=31)
    await store.debates.append(followed_by(record, Halt(status="failed", reason="")), "failed", 0)
    for member in ("bob", "cy"):
        answered = AnsweredQuestion(name=member, question="Why?", text="Because.")
        await store.answers.add(record.id, member, answered)
    await store.erasure.forget("bob", HERE, whole_server=False)
    assert [each.name for each in (await store.archive.get(record.id)).answers] == ["cy"]
    await store.erasure.expire(30)
    await store.answers.add(record.id, "cy", answered)
    assert await store.database.read("SELECT * FROM answers") == []
