"""`/history` and `/verdict` on a large database, beside a small one."""

import sqlite3
from contextlib import AsyncExitStack, closing
from statistics import median

from benchmarks.speed.bench import require
from benchmarks.speed.debates import hold, timed
from benchmarks.speed.figures import slowdown
from hearhear.settings import Settings
from hearhear.wiring import open_bot
from testkit.members import member_in

BUSY, QUIET = member_in("server", "busy"), member_in("server", "quiet")
_TOPICS = ("Should cities ban cars?", "Should schools ban homework?")
_PAGE = 10
_TURNS = 101
# An index must walk both words' lists to their ends, so this one cannot help growing.
_WORST = "Its search, for two words of half the debates each, that never meet"
# Who asks what, and how many debates the answer must hold.
_QUESTIONS = {
    "`/history`": (BUSY, "history", {}, _PAGE),
    "Its search, for a common word": (BUSY, "history", {"search": "cars"}, _PAGE),
    "Its search, for a word of one old debate": (BUSY, "history", {"search": "zeppelins"}, 1),
    "Its search, for a word of none": (BUSY, "history", {"search": "airships"}, 0),
    _WORST: (BUSY, "history", {"search": "cars homework"}, 0),
    "Its search, in a channel of old debates": (QUIET, "history", {"search": "ban"}, _PAGE),
    "`/verdict`": (BUSY, "verdict", {}, 1),
}


async def measure(bench):
    few, many = bench.sizes.stored
    async with bench.instant_model() as model:
        seconds = await bench.apart(ask, bench.env(model["env"]), few, many)
    for name, (small, large) in seconds.items():
        target = None if name == _WORST else 2
        yield slowdown(f"{name}, {many:,} stored", large, small, f"{few:,} stored", target)


async def ask(*sizes):
    async with AsyncExitStack() as stack:
        bots = [await stack.enter_async_context(open_bot(await _stocked(size))) for size in sizes]
        seconds = {}
        for name, question in _QUESTIONS.items():
            turns = [[await _answer(bot, *question) for bot in bots] for _ in range(_TURNS)]
            seconds[name] = [median(times) for times in zip(*turns, strict=True)]
        return seconds


async def _answer(bot, invocation, command, arguments, wanted):
    seconds, reply = await timed(bot.run(command, invocation, arguments))
    found = len(reply.data) if command == "history" else bool(reply.data["verdict"])
    require(found == wanted, f"{command} {arguments} found {found} debates")
    return seconds


async def _stocked(size):
    """A few debates are held. The busy channel's latest are then copied, row for row."""
    settings = Settings(hearhear_database=f"{size}.db")
    async with open_bot(settings) as bot:
        await hold(bot, BUSY, "Should zeppelins return?")
        for invocation in (QUIET, BUSY):
            for number in range(_PAGE):
                await hold(bot, invocation, f"{_TOPICS[number % 2]} {number}")
    with closing(sqlite3.connect(settings.hearhear_database)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        with database:
            _copy_latest(database, size)
        [(stored,)] = database.execute("SELECT COUNT(*) FROM debates")
    require(stored == size, f"{stored} debates are stored in place of {size}")
    return settings


def _copy_latest(database, size):
    [(held,)] = database.execute("SELECT MAX(serial) FROM debates")
    database.execute("CREATE TEMP TABLE copies (serial INTEGER PRIMARY KEY, id, source, original)")
    database.executemany(
        "INSERT INTO copies SELECT ?, ?, serial, id FROM debates WHERE serial = ?",
        ((n, f"c{n:07}", held - n % _PAGE) for n in range(held + 1, size + 1)),
    )
    for table, key in {
        "debates": "id", "plans": "debate", "entries": "debate", "principals": "debate",
    }.items():  # fmt: skip
        renamed = {key: "copies.id", "serial": "copies.serial"}
        columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
        database.execute(
            f"""INSERT INTO {table} SELECT {", ".join(renamed.get(c, c) for c in columns)}
                FROM copies CROSS JOIN {table} ON {table}.{key} = original"""
        )
    database.execute(
        """INSERT INTO search (rowid, words) SELECT serial, replace(words, original, id)
           FROM copies CROSS JOIN search ON search.rowid = source"""
    )
