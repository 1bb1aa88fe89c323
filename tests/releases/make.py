"""Records a release in a new folder beside this file. Run it on the released commit:

    .ci/postgres ./run python -m tests.releases.make 2

The speeches are a stand-in's nonsense. A folder that has been released is never written again.
"""

import asyncio
import gzip
import json
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import asynccontextmanager, closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import httpx2

import hearhear
from hearhear.bot.platform.scope import TERMINAL, WEB, Invocation, Member, Place
from hearhear.wiring import open_bot
from testkit.standins.discord import DiscordStandin
from testkit.standins.models import Fault, ModelStandin
from testkit.standins.postgres import fresh_database
from testkit.standins.slack import SlackStandin
from tests.releases import chats, public

ANN = Invocation(Place(TERMINAL), Member("ann", "Ann", manager=True))
ON_THE_WEB = Invocation(Place(WEB), ANN.member)
KINDS = ("md", "html", "json", "txt")
SETTINGS = {
    "HEARHEAR_API_SHOWS_CHAT": "true",
    "HEARHEAR_DEBATES_PER_CHANNEL": "0",
    "HEARHEAR_DEBATES_PER_HOUR": "0",
    "HEARHEAR_RETENTION_DAYS": "0",
    "HEARHEAR_RETRY_SECONDS": "0.01",
    "HEARHEAR_STALL_SECONDS": "3600",
    "HEARHEAR_TURN_MINUTES": "600",
}


async def hold(bot, command, invocation=ANN, **arguments):
    id = (await bot.run(command, invocation, arguments)).debate
    async for event in bot.follow(id):
        if getattr(event, "kind", "") == "summons":
            break


async def use_terminal(bot, model):
    one = {"topic": "Trams beat cars", "rounds": 1}
    await hold(bot, "debate", **one, fact_check=True, generate_names=True)
    await hold(bot, "note", text="Trams are free on Sundays")
    await bot.run("vote", ANN, {"side": "pro"})
    await bot.run("chat", ANN, {"message": "Hello"})
    await hold(bot, "debate", **one, format="summit", seats="FR, KE")
    await hold(bot, "debate", ON_THE_WEB, **one, format="oxford")
    await hold(bot, "debate", ON_THE_WEB, **one, format="judged")
    await hold(bot, "debate", **one, play="con")
    await bot.run("stop", ANN, {})
    model.script = lambda seen: Fault("no_credit") if seen.schema else None
    await hold(bot, "debate", **one | {"topic": "Zeppelins beat trams"})
    model.script = None
    await bot.run("settings", ANN, {"language": "French", "blocked": "spam"})


class Channel:
    """Holds debates in one channel, and notes where each debate and each button is."""

    def __init__(self, chat, http):
        self.chat, self.http, self.id = chat, http, chat.channel("general")
        self.debates, self.buttons = {}, {}

    async def command(self, name, member="ann", **arguments):
        answer = await self.chat.command(name, arguments, channel=self.id, member=member)
        self.note_buttons(answer)
        return answer

    def note_buttons(self, message):
        self.buttons = dict.fromkeys(message.buttons, message.id) | self.buttons

    async def start(self, name, topic, **arguments):
        topic = f"{topic} ({self.chat.platform})"
        await self.command("debate", topic=topic, **{"rounds": 1} | arguments)
        listed = (await self.http.get("/api/v1/debates")).json()["debates"]
        id = next(each["id"] for each in listed if each["topic"] == topic)
        headline = await self.message(None, lambda each: "Debate:" in each.text and id in each.text)
        self.debates[name] = {"id": id, "thread": headline.id}
        return headline

    async def message(self, thread, fits):
        found = await self.chat.until(lambda: [*filter(fits, self.chat.messages(self.id, thread))])
        self.note_buttons(found[-1])
        return found[-1]

    async def use(self, model):
        topic = await self.start("finished", "Ferries beat bridges", fact_check=True)
        ballot = await self.message(topic.id, lambda m: m.buttons and len(m.reactions) > 1)
        pro, con = ballot.reactions
        await self.chat.react(topic, con, member="bob")
        await self.chat.react(ballot, pro, member="bob")
        await self.command("vote", side="con")
        await self.command("chat", "bob", message="Who won?")
        await self.command("export")

        topic = await self.start("decision", "Which queue?", format="decision", seats="Redis, SQS")
        await self.message(topic.id, lambda each: "Export" in each.buttons)
        await self.command("delete")

        model.script = lambda seen: Fault("no_credit") if seen.schema else None
        topic = await self.start("failed", "Canals beat roads")
        await self.message(topic.id, lambda each: "Retry" in each.buttons)
        model.script = None

        topic = await self.start("waiting", "Bikes beat buses", play="con")
        await self.message(topic.id, lambda each: "Speak" in each.buttons)
        await self.command("note", "bob", text="Buses run all night")
        await self.command("history", size=1)
        await self.command("forget", "bob")
        await self.command("settings", "mod", blocked="spam")


async def use_chats(channels, model):
    for channel in channels:
        await channel.use(model)
    calls = Counter()

    def stall_after_the_openings(seen):
        platform = "(slack)" in seen.prompt
        calls[platform] += 1
        return Fault("stall") if calls[platform] > 2 else None

    model.script = stall_after_the_openings
    for channel in channels:
        topic = await channel.start("half-run", "Sails beat engines", rounds=2)
        await channel.message(topic.id, lambda each: "Opening" in each.text)
    await asyncio.sleep(8)  # For the other opening, and the previews of the stalled speeches.


@asynccontextmanager
async def killed_at_the_end(env, folder):
    """Runs `hearhear serve`, with a worker for PostgreSQL, and gives a client for its API."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    commands = [["serve", "--port", str(port)]]
    commands += [["worker"]] if "://" in env["HEARHEAR_DATABASE"] else []
    env = env | {"PYTHONPATH": str(Path(hearhear.__file__).parent.parent)}
    processes = [
        subprocess.Popen([sys.executable, "-m", "hearhear", *each], env=env, cwd=folder)
        for each in commands
    ]
    try:
        async with httpx2.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=90) as http:
            yield http
    finally:
        for process in processes:
            process.kill()
            process.wait()


async def record(database, scratch, target):
    """Fills the database. Returns the API's schema and the intents that Discord was asked for."""
    target.mkdir()
    own = {"HEARHEAR_DATABASE": database, "HEARHEAR_CACHE": scratch, "HEARHEAR_POLL_SECONDS": "0.1"}
    async with ModelStandin() as model, DiscordStandin() as discord, SlackStandin() as slack:
        own |= SETTINGS
        env = own | model.env | discord.env | slack.env
        settings = model.settings(**{name.lower(): value for name, value in own.items()})
        async with killed_at_the_end(env, scratch) as http:
            channels = [Channel(discord, http), Channel(slack, http)]
            await discord.connected()
            await slack.connected()
            async with open_bot(settings) as bot:
                await use_terminal(bot, model)
                await use_chats(channels, model)
                exports = await export_finished(bot)
            openapi = (await http.get("/openapi.json")).json()
            intents = discord.gateway.live[0].intents
        saved = {"discord": chats.save_discord(discord), "slack": chats.save_slack(slack)}
    write_gzip(target / "chats.json.gz", json.dumps(saved).encode())
    write_gzip(target / "exports.json.gz", json.dumps(exports).encode())
    index = {
        each.chat.platform: {"channel": each.id, "debates": each.debates, "buttons": each.buttons}
        for each in channels
    }
    write_json(target / "index.json", index)
    return openapi, intents


async def export_finished(bot):
    """Every export of every finished debate, by its file's name. The web reads the chats too."""
    exports = {}
    for invocation in (ANN, ON_THE_WEB):
        listed = (await bot.run("history", invocation, {})).data
        for id in [each["id"] for each in listed if each["status"] == "completed"]:
            for kind in KINDS:
                (file,) = (await bot.run("export", invocation, {"id": id, "kind": kind})).files
                exports[file.name] = file.content.decode()
    return exports


def dump_postgres(url):
    """Plain SQL that a driver can run: no COPY, and none of psql's own commands."""
    program = max(Path("/usr/lib/postgresql").glob("*/bin/pg_dump"), default="pg_dump")
    options = ["--inserts", "--no-owner", "--no-privileges"]
    lines = subprocess.check_output([program, *options, url]).splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith((b"\\restrict", b"\\unrestrict")))


def write_gzip(path, content):
    path.write_bytes(gzip.compress(content, mtime=0))


def write_json(path, value):
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", "utf-8")


def write_prompts(path):
    folder = public.PROMPTS
    with ZipFile(path, "x") as archive:
        for file in sorted([*folder.rglob("*.md"), *folder.rglob("*.toml")]):
            name = ZipInfo(file.relative_to(folder).as_posix())
            archive.writestr(name, file.read_bytes(), ZIP_DEFLATED)


async def main(number):
    target = Path(__file__).resolve().with_name(number)
    assert not target.exists(), f"Release {number} is recorded already."
    with tempfile.TemporaryDirectory() as scratch, fresh_database() as url:
        made, file, copy = (Path(scratch, name) for name in ("made", "hearhear.db", "copy.db"))
        made.mkdir()
        await record(str(file), scratch, made / "sqlite")
        with closing(sqlite3.connect(file)) as database:
            database.execute("VACUUM INTO ?", [str(copy)])
        write_gzip(made / "sqlite/database.db.gz", copy.read_bytes())
        openapi, intents = await record(url, scratch, made / "postgres")
        write_gzip(made / "postgres/database.sql.gz", dump_postgres(url))
        write_prompts(made / "prompts.zip")
        write_json(made / "slack-manifests.json", public.slack_manifests())
        write_json(
            made / "discord-install.json", public.discord_invitation() | {"intents": intents}
        )
        (made / "public.txt").write_text("\n".join(public.public_names(openapi)) + "\n", "utf-8")
        shutil.copytree(made, target)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
