import asyncio
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from hearhear.providers.calls.fairness import FairSemaphore
from testkit.standins.scripted import SPEC, ScriptedModel, scripted_pool
from tests.providers.samples import REQUEST, until


async def test_one_servers_fifty_calls_do_not_hold_up_anothers_one():
    finish = asyncio.Semaphore(0)

    async def held(request):
        await finish.acquire()

    model = ScriptedModel(held)
    pool = scripted_pool(model, hearhear_concurrent_calls=4)
    await pool.caller().prepare(None)
    calls = asyncio.gather(
        *(
            pool.caller(tenant).write(SPEC, replace(REQUEST, system=tenant))
            for tenant in ["busy"] * 50 + ["quiet"]
        )
    )
    await until(lambda: model.requests)
    assert len(model.requests) == 4
    for _ in range(51):
        finish.release()
    await calls
    assert [request.system for request in model.requests].index("quiet") == 4


async def test_a_full_provider_does_not_hold_up_another():
    slow = ScriptedModel(seconds=3600)
    caller = scripted_pool(slow, {"other:model": None}, hearhear_concurrent_calls=1).caller()
    stuck = asyncio.create_task(caller.write(SPEC, REQUEST))
    await until(lambda: slow.requests)
    assert (await caller.write("other:model", REQUEST)).text
    stuck.cancel()


async def test_a_busy_tenant_leaves_room_for_a_newcomer_within_the_limit():
    semaphore = FairSemaphore(32)

    async def admitted(tenant, calls):
        entering = [asyncio.create_task(semaphore.acquire(tenant)) for _ in range(calls)]
        await asyncio.sleep(0)
        return sum(not task.cancel() for task in entering)

    assert await admitted("busy", 100) == 28
    assert await admitted("quiet", 2) == 2
    assert await admitted("third", 5) == 2


async def test_tenants_that_hold_nothing_take_turns():
    semaphore, order = FairSemaphore(1), []

    async def call(tenant):
        await semaphore.acquire(tenant)
        order.append(tenant)
        await asyncio.sleep(0)
        semaphore.release(tenant)

    await asyncio.gather(*map(call, "xaaabbbccc"))
    assert "".join(order) == "xabcabcabc"


@given(st.lists(st.tuples(st.sampled_from("abc"), st.none() | st.integers(0, 8)), max_size=12))
def test_cancellation_at_any_moment_neither_loses_nor_adds_a_slot(calls):
    async def scenario():
        semaphore, inside, crowds = FairSemaphore(2), [], []

        async def call(tenant):
            await semaphore.acquire(tenant)
            inside.append(tenant)
            crowds.append(len(inside))
            try:
                await asyncio.sleep(0)
            finally:
                inside.remove(tenant)
                semaphore.release(tenant)

        tasks = [asyncio.create_task(call(tenant)) for tenant, _ in calls]
        for tick in range(9):
            await asyncio.sleep(0)
            for task, (_, cancelled_at) in zip(tasks, calls, strict=True):
                if cancelled_at == tick:
                    task.cancel()
        async with asyncio.timeout(30):
            await asyncio.gather(*tasks, return_exceptions=True)
            assert max(crowds, default=0) <= 2
            crowds.clear()
            await asyncio.gather(*map(call, "aaa"))
        assert max(crowds) == 2

    asyncio.run(scenario())
