import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

slow = pytest.mark.slow


def assert_one_line_and_no_debate(ran, *named):
    assert ran.out == ""
    assert len(ran.err.splitlines()) == 1
    assert all(word in ran.err for word in named), ran.err
    if Path("hearhear.db").exists():
        with closing(sqlite3.connect("hearhear.db")) as database:
            assert database.execute("SELECT id FROM debates").fetchall() == []


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["debate", " "], ["topic"]),
        (["debate", "Cats", "--rounds", "0"], ["rounds", "at least 1"]),
        (["debate", "Cats", "--rounds", "three"], ["rounds", "three"]),
        (["debate", "Cats", "--colour", "red"], ["--colour"]),
        (["debate", "Cats", "--model", "gpt"], ["gpt", "provider:name"]),
        pytest.param(["debate", "c" * 1001], ["1,000"], marks=slow),
        pytest.param(["debate", "Cats", "--context", "@long.txt"], ["200,000"], marks=slow),
        pytest.param(["debate", "Cats", "--context", "@gone.txt"], ["gone.txt"], marks=slow),
        pytest.param(["debate", "Cats", "--format", "gone.toml"], ["gone.toml"], marks=slow),
        pytest.param(["debate", "Cats", "--format", "oxfrod"], ["oxford"], marks=slow),
        pytest.param(["debate", "Cats", "--topic", "Dogs"], ["twice"], marks=slow),
        pytest.param(["debate", "Cats", "--play", "umpire"], ["umpire"], marks=slow),
        pytest.param(["debate", "Cats", "--temperature", "nan"], ["temperature"], marks=slow),
        pytest.param(["debate", "caf\udce9"], ["topic"], marks=slow),
        pytest.param(["verdict", "nothing", "--json"], ["no debate"], marks=slow),
        pytest.param(["resume"], ["No debate is unfinished"], marks=slow),
        pytest.param(["export", "--as", "pdf"], ["--as", "pdf", "html"], marks=slow),
        pytest.param(["debate", "Cats", "--context", "@~nobody-here/a"], ["a", "@@"], marks=slow),
        pytest.param(["debate", "Cats", "--format", "~nobody-here/a.toml"], ["a.toml"], marks=slow),
        pytest.param(["resume", "\udcff"], ["no debate"], marks=slow),
        pytest.param(["resume", ""], ["id is empty"], marks=slow),
        pytest.param(["stop", ""], ["id is empty"], marks=slow),
        pytest.param(["ask", "Why?", "--id", " "], ["id is empty"], marks=slow),
        pytest.param(["judge", "held.txt", "--language", ""], ["language"], marks=slow),
        pytest.param(["judge", "held.txt", "--topic", "caf\udce9"], ["topic"], marks=slow),
        pytest.param(["setup"], ["discord", "slack"], marks=slow),
        pytest.param(["worker"], ["postgresql://"], marks=slow),
        pytest.param(["copy-database", "gone.db", "postgresql:///x"], ["gone.db"], marks=slow),
    ],
)
async def test_wrong_input_gets_one_line_and_status_2(hearhear, model, arguments, named):
    Path("long.txt").write_text("c" * 200_001)
    Path("held.txt").write_text("Topic: Tea\n\nPro: It is warm.\nCon: It is weak.")
    assert_one_line_and_no_debate(await hearhear(*arguments, status=2), *named)
    assert model.calls == 0


async def test_a_wrong_setting_is_named(hearhear):
    Path(".env").write_text("HEARHEAR_DAILY_TOKENS=lots")
    assert_one_line_and_no_debate(await hearhear("history", status=2), "HEARHEAR_DAILY_TOKENS")


async def test_a_wrong_key_is_named_but_not_shown(hearhear):
    ran = await hearhear("debate", "Cats", env={"OPENAI_API_KEY": "sk-not-the-key"}, status=1)
    assert_one_line_and_no_debate(ran, "OPENAI_API_KEY")
    assert "sk-not-the-key" not in ran.err


@slow
async def test_a_missing_key_is_named(hearhear, model):
    env = {**model.env_for("azure"), "AZURE_OPENAI_API_KEY": ""}
    ran = await hearhear("debate", "Cats", env=env, status=1)
    assert_one_line_and_no_debate(ran, "AZURE_OPENAI_API_KEY")


@slow
async def test_a_model_that_the_server_lacks_is_named(hearhear, model):
    model.models = ["standin", "another"]
    ran = await hearhear("debate", "Cats", "--model", "openai:missing-1", status=1)
    assert_one_line_and_no_debate(ran, "missing-1")


@slow
async def test_a_server_that_is_down_is_named(hearhear):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        env = {"OPENAI_BASE_URL": f"http://{address}/v1"}
        assert_one_line_and_no_debate(await hearhear("debate", "Cats", env=env, status=1), address)


@slow
async def test_a_file_that_is_no_database_is_named_and_left_alone(hearhear):
    Path("essay.txt").write_text("My essay. " * 200)
    ran = await hearhear("history", env={"HEARHEAR_DATABASE": "essay.txt"}, status=1)
    assert_one_line_and_no_debate(ran, "essay.txt")
    assert Path("essay.txt").read_text() == "My essay. " * 200


@slow
async def test_a_folder_is_no_database(hearhear):
    ran = await hearhear("history", env={"HEARHEAR_DATABASE": "."}, status=1)
    assert_one_line_and_no_debate(ran, "HEARHEAR_DATABASE", "directory")


@slow
async def test_a_placeholder_key_garbles_no_message(hearhear):
    ran = await hearhear("debate", "A", "--model", "b", env={"OPENAI_API_KEY": "ollama"}, status=2)
    assert_one_line_and_no_debate(ran, "ollama")
