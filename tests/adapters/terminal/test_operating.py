import asyncio
import os
import socket
import sys

import pytest

from testkit.standins.discord import DiscordStandin
from testkit.standins.models import KEY
from testkit.standins.postgres import fresh_database
from testkit.standins.slack import SlackStandin
from tests.analyst import analyst

WRONG = {"discord": ("DISCORD_TOKEN", "wrong.token.1"), "slack": ("SLACK_BOT_TOKEN", "xoxb-wrong1")}


async def test_doctor_tests_each_key_and_names_the_one_to_mend(hearhear, model):
    ollama = {"OLLAMA_BASE_URL": model.url, "OLLAMA_MODEL": "missing-1"}
    ran = await hearhear("doctor", env=ollama, status=1)
    lines = {line.split(": ")[0]: line for line in ran.out.splitlines()}
    assert list(lines) == [
        "ok    Database",
        "ok    Formats",
        "ok    Model openai:standin",
        "FAIL  Model ollama:missing-1",
    ]
    assert "ollama pull missing-1" in lines["FAIL  Model ollama:missing-1"]


@pytest.mark.slow
async def test_serve_runs_both_platforms_and_ends_cleanly_in_mid_debate(hearhear, model, hold):
    async with DiscordStandin() as discord, SlackStandin() as slack:
        env = {**discord.env, **slack.env, "HEARHEAR_LOG_LEVEL": "debug"}
        discord.channel("general")
        examined = await hearhear("doctor", env=env)
        assert "ok    Discord" in examined.out
        assert "ok    Slack" in examined.out

        hold(0)
        before = model.calls
        server = await hearhear.start("serve", "--port", "0", env=env)
        for chat in (discord, slack):
            await chat.connected()
            said = await chat.command("debate", {"topic": "Cats"}, channel=chat.channel("general"))
            assert "Starting" in said.text, server.err
        await server.until(lambda: model.calls == before + 4)
        server.process.terminate()
        await server.ended()

    assert server.status == 0  # Past its deadline, it would have left with 143.
    assert server.err.splitlines()[-1].endswith("Unfinished debates go on at the next start.")
    assert " ERROR " not in server.err
    tokens = [value for name, value in env.items() if name.endswith("_TOKEN")]
    assert not any(secret in server.err for secret in [KEY, *tokens])


@pytest.mark.slow
@pytest.mark.parametrize("standin", [DiscordStandin, SlackStandin])
async def test_a_bad_token_is_named_by_serve_and_by_doctor(hearhear, standin):
    async with standin() as chat:
        name, token = WRONG[chat.platform]
        env = {**chat.env, name: token}
        served = await hearhear("serve", "--port", "0", env=env, status=1)
        examined = await hearhear("doctor", env=env, status=1)
    assert name in served.err.splitlines()[-1]
    assert name in examined.out.splitlines()[-1]
    assert token not in served.err + examined.out


@pytest.mark.slow
async def test_a_port_in_use_is_named(hearhear):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        ran = await hearhear("serve", "--port", port, status=1)
    assert port in ran.err.splitlines()[-1]


@pytest.mark.slow
@pytest.mark.parametrize(("platform", "said"), [("discord", "DISCORD_TOKEN"), ("slack", "/debate")])
async def test_setup_needs_no_token(hearhear, platform, said):
    assert said in (await hearhear("setup", platform)).out


async def test_history_imports_no_sdk(hearhear):
    ran = await hearhear("history", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert "aiosqlite" in imported
    assert not imported & {
        *("openai", "anthropic", "google.genai", "ollama", "discord", "slack_sdk", "aiohttp"),
        *("fastapi", "rich", "psycopg", "procrastinate", "numpy", "PIL", "pycountry", "jinja2"),
    }


@pytest.mark.slow
async def test_output_to_a_closed_pipe_is_no_crash(hearhear):
    reader, writer = os.pipe()
    os.close(reader)
    try:
        ran = await hearhear("formats", terminal=writer, status=141)
    finally:
        os.close(writer)
    assert ran.err == ""


@pytest.mark.postgres
async def test_a_database_is_copied_to_postgres_and_used_there(hearhear):
    debate = (await hearhear("debate", "Cats", "--rounds", "1", "--json")).json
    with fresh_database() as url:
        assert "1 debate" in (await hearhear("copy-database", "hearhear.db", url)).out
        env = {"HEARHEAR_DATABASE": url}
        assert (await hearhear("verdict", "--json", env=env)).json == debate
        assert (await hearhear("rematch", "--json", env=env)).json["status"] == "completed"

        worker = await hearhear.start("worker", env=env)
        await worker.until(lambda: "is taking debates" in worker.err)
        worker.process.terminate()
        assert (await worker.ended()).status == 0


@pytest.mark.postgres
async def test_a_decision_is_copied_to_postgres_whole(hearhear, model):
    model.script = analyst()
    await hearhear("debate", "Postgres or Redis?", "--format", "decision")
    decided = (await hearhear("choose", "Redis", "--reason", "Walruses", "--json")).json
    with fresh_database() as url:
        await hearhear("copy-database", "hearhear.db", url)
        env = {"HEARHEAR_DATABASE": url}
        (found,) = (await hearhear("history", "walruses", "--decisions", "--json", env=env)).json
        assert (found["memo"], found["decisions"]) == (decided["memo"], decided["decisions"])
        await hearhear("forget", "--confirm", env=env)
        record = (await hearhear("export", "--as", "adr", env=env)).out
        assert 'Chosen option: "Redis"' in record and "Walruses" not in record


@pytest.mark.postgres
async def test_doctor_does_not_show_the_password_of_the_database(hearhear):
    with fresh_database() as url:
        env = {"HEARHEAR_DATABASE": f"{url}?password=hunter2hunter2"}
        ran = await hearhear("doctor", env=env)
    assert "[hidden]" in ran.out
    assert "hunter2" not in ran.out


@pytest.mark.slow
async def test_sigterm_ends_a_process_whose_loop_is_busy(pytestconfig):
    program = """
from hearhear.adapters.terminal import session
session._GRACE_SECONDS = 0.2
async def busy():
    print(flush=True)
    while True: pass
session.run_to_end(busy())
"""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, stdout=asyncio.subprocess.PIPE, cwd=pytestconfig.rootpath
    )
    try:
        await process.stdout.readline()
        process.terminate()
        assert await asyncio.wait_for(process.wait(), 20) == 143
    finally:
        if process.returncode is None:
            process.kill()
