"""Writes `<version>.db.gz` for a new schema: `./run python -m tests.bot.store.released.make`.

The speeches in it are a stand-in's nonsense. A file that has been released is never written again.
"""

import asyncio
import gzip
import tempfile
from pathlib import Path

from hearhear.bot.platform.scope import TERMINAL, WEB, Invocation, Member, Place
from hearhear.bot.store.sql.migrations import MIGRATIONS
from hearhear.wiring import open_bot
from testkit.standins.models import Fault, ModelStandin

ANN = Invocation(Place(TERMINAL), Member("ann", "Ann", manager=True))


async def hold(bot, command, invocation=ANN, **arguments):
    id = (await bot.run(command, invocation, arguments)).debate
    async for event in bot.follow(id):
        if getattr(event, "kind", "") == "summons":
            break


async def main():
    with tempfile.TemporaryDirectory() as folder:
        path, one = Path(folder) / "hearhear.db", {"topic": "Trams beat cars", "rounds": 1}
        async with ModelStandin() as model:
            where = {"hearhear_database": str(path), "hearhear_cache": folder}
            async with open_bot(model.settings(**where, hearhear_poll_seconds=0.1)) as bot:
                await hold(bot, "debate", **one, fact_check=True, generate_names=True)
                await hold(bot, "note", text="Trams are free on Sundays")
                await bot.run("vote", ANN, {"side": "pro"})
                await bot.run("chat", ANN, {"message": "Hello"})
                await hold(bot, "debate", **one, format="summit", seats="FR, KE")
                await hold(
                    bot, "debate", Invocation(Place(WEB), ANN.member), **one, format="oxford"
                )
                await hold(bot, "debate", **one, play="con")
                await bot.run("stop", ANN, {})
                model.script = lambda seen: Fault("no_credit") if seen.schema else None
                await hold(bot, "debate", **one | {"topic": "Zeppelins beat trams"})
                await bot.run("settings", ANN, {"language": "French", "blocked": "spam"})
        target = Path(__file__).with_name(f"{len(MIGRATIONS)}.db.gz")
        with target.open("xb") as file:
            file.write(gzip.compress(path.read_bytes(), mtime=0))


if __name__ == "__main__":
    asyncio.run(main())
