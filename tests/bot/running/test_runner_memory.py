import gc
import weakref

from hearhear.wiring import open_bot
from testkit.members import member_in
from testkit.standins.models import ModelStandin
from tests.providers.samples import until


async def test_a_finished_debate_is_freed_without_the_collector_of_cycles(tmp_path):
    async with (
        ModelStandin(first_token=0.01) as model,
        open_bot(model.settings(hearhear_database=str(tmp_path / "store.db"))) as bot,
    ):
        await bot.services.caller(member_in("server").scope).prepare(None)
        gc.disable()
        try:
            reply = await bot.run("debate", member_in("server"), {"topic": "Cats", "rounds": 1})
            live = weakref.ref(await bot.services.open_debates.require(reply.debate))
            assert live() is not None
            await until(lambda: live() is None)
        finally:
            gc.enable()
        assert (await bot.find(member_in("server").place)).status == "completed"
