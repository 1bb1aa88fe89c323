from pathlib import Path

import pytest

from hearhear.engine.errors import InputError
from hearhear.settings import load_settings

CLEAN = "OPENAI_API_KEY=sk-abc123\nHEARHEAR_PROMPTS=C:\\new\\café\nHEARHEAR_DAILY_TOKENS=5\n"


def load(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))
    return load_settings()


def assert_read_rightly(settings):
    assert settings.openai_api_key.get_secret_value() == "sk-abc123"
    assert str(settings.hearhear_prompts) == "C:\\new\\café"
    assert settings.hearhear_daily_tokens == 5


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_env_file_is_read_however_it_was_saved(encoding, line_end):
    assert_read_rightly(load(CLEAN.replace("\n", line_end), encoding))


@pytest.mark.parametrize(
    "shape",
    [
        '{name}="{value}"',
        "{name}='{value}'",
        "{name}=“{value}”",
        '{name}=" {value} "',
        "  {name} = {value}\t ",
        "{name}\xa0=\xa0{value}\u200b",
        "export {name}={value}",
        '$env:{name}="{value}"',
        "{lower}={value}  # why",
        "{name}=earlier\n\n{name}={value}",
        'ANOTHER_PROGRAM="never closed\n{name}={value}',
    ],
)
def test_env_file_is_read_however_it_was_typed(shape):
    pairs = (line.split("=") for line in CLEAN.splitlines())
    lines = [shape.format(name=name, lower=name.lower(), value=value) for name, value in pairs]
    assert_read_rightly(load("\n".join(lines)))


def test_environment_beats_the_file_unless_it_is_blank(monkeypatch):
    monkeypatch.setenv("HEARHEAR_DAILY_TOKENS", ' "7"\r')
    monkeypatch.setenv("OPENAI_API_KEY", " ")
    settings = load(CLEAN)
    assert settings.hearhear_daily_tokens == 7
    assert settings.openai_api_key.get_secret_value() == "sk-abc123"


def test_blank_values_leave_the_defaults():
    assert load('HEARHEAR_DAILY_TOKENS=\nOPENAI_API_KEY=""\nOPENAI_MODEL= # later') == load("")


def test_a_folder_called_env_is_passed_over():
    Path(".env").mkdir()
    assert load_settings().openai_api_key is None


def test_a_tilde_is_the_home_folder():
    assert load("HEARHEAR_PROMPTS=~/prompts").hearhear_prompts == Path.home() / "prompts"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("HEARHEAR_DAILY_TOKENS=sk-abc123", "HEARHEAR_DAILY_TOKENS in .env should be a valid int"),
        ("HEARHEAR_CONCURRENT_CALLS=0", "should be greater than 0."),
        ("HEARHEAR_TURN_MINUTES=999999", "should be less than or equal to 527040."),
        ("HEARHEAR_POLL_SECONDS=99999999", "should be less than or equal to"),
        ("HEARHEAR_METRICS_PORT=90000", "should be less than or equal to 65535."),
        ("HEARHEAR_CALL_SECONDS=inf", "should be a finite number."),
        ("HEARHEAR_LOG_LEVEL=loud", "should be 'DEBUG', 'INFO', 'WARNING' or 'ERROR'."),
        ("OPENAI_BASE_URL=localhost:11434", "begins with http:// or https://."),
        ("HEARHEAR_DATABASE=mysql://me:sk-abc123@db/x", "a file's path or a postgresql:// URL."),
        ("OPENAI_API_KEY=sk-abc123…", "holds a character that no key has"),
        ('\nOPENAI_API_KEY="sk-abc123', "Line 2 of .env should read OPENAI_API_KEY=value"),
        ("OPENAI_API_KEY: sk-abc123", "Line 1 of .env should read OPENAI_API_KEY=value"),
    ],
)
def test_a_wrong_value_gets_one_sentence_that_does_not_repeat_it(line, said, monkeypatch):
    monkeypatch.delenv("HEARHEAR_DATABASE")
    with pytest.raises(InputError) as raised:
        load(line)
    assert said in str(raised.value)
    assert "sk-abc123" not in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_misspelt_name_is_pointed_out(caplog):
    load("HEARHEAR_DAILY_TOKEN=5")
    assert "Did you mean HEARHEAR_DAILY_TOKENS?" in caplog.text


def test_a_password_in_an_address_is_a_secret(monkeypatch):
    monkeypatch.setenv("HEARHEAR_DATABASE", "postgresql://me:p%40ss@db/debates")
    assert set(load(CLEAN).secrets()) == {"sk-abc123", "p%40ss", "p@ss"}
