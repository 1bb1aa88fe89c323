"""Declares every setting, and reads them from the environment or else from a `.env` file."""

import logging
import os
import re
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import unquote

from dotenv.parser import parse_stream
from platformdirs import user_cache_path, user_data_path
from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from hearhear.engine.errors import InputError
from hearhear.engine.text.decoding import read_text

POSTGRES_SCHEMES = ("postgresql://", "postgres://")
# What word processors and web pages make of quotes and spaces.
_PLAIN = str.maketrans("“”„‘’\xa0", '"""\'\' ', "\u200b\ufeff")
_PASSWORD = re.compile(r"://[^/:]*:(.+)@|[?&]password=([^&]+)")
_YEAR = 366 * 24 * 3600  # In seconds: the longest wait that a stored debate may hold.


def _setting(default: Any, description: str) -> Any:
    return Field(default, description=description)


class Settings(BaseSettings):
    """A field's name, in capitals, is the setting's name."""

    model_config = SettingsConfigDict(
        frozen=True,
        env_ignore_empty=True,
        extra="ignore",
        allow_inf_nan=False,
        hide_input_in_errors=True,
    )

    hearhear_model: str | None = _setting(
        None, "`provider:name`. Unset: the provider whose key or URL is set, else `local`."
    )
    hearhear_fallback_model: str | None = _setting(None, "Takes over a call when a model fails.")
    hearhear_allowed_models: str = _setting(
        "", "Further models that chat may choose, with commas between. `openai:*` is a pattern."
    )
    hearhear_context_tokens: PositiveInt | None = _setting(
        None, "The model's context size, where hearhear cannot learn it or should use less."
    )
    hearhear_local_threads: PositiveInt | None = _setting(
        None, "Threads for the embedded model. Unset: one for each core that it may use."
    )
    hearhear_concurrent_calls: PositiveInt = _setting(32, "Calls at once to each provider.")
    hearhear_call_seconds: PositiveFloat = _setting(300, "The deadline for one model call.")
    hearhear_stall_seconds: PositiveFloat = _setting(90, "How long a reply may stay silent.")
    hearhear_retry_seconds: PositiveFloat = _setting(
        1, "The first pause after a passing fault of a model or platform. It doubles each time."
    )

    openai_api_key: SecretStr | None = _setting(None, "May be empty when a base URL is set.")
    openai_base_url: str | None = _setting(None, "Any OpenAI-compatible server.")
    openai_model: str | None = _setting(None, "The model that a bare `openai` means.")
    azure_openai_api_key: SecretStr | None = _setting(None, "Azure OpenAI's key.")
    azure_openai_endpoint: str | None = _setting(None, "Azure OpenAI's address.")
    azure_openai_api_version: str = _setting("2024-10-21", "Azure OpenAI's API version.")
    azure_openai_chat_deployment_name: str | None = _setting(None, "What a bare `azure` means.")
    gemini_api_key: SecretStr | None = _setting(None, "Gemini's key.")
    google_gemini_base_url: str | None = _setting(None, "Another address for Gemini.")
    anthropic_api_key: SecretStr | None = _setting(None, "Anthropic's key.")
    anthropic_base_url: str | None = _setting(None, "Another address for Anthropic.")
    ollama_base_url: str | None = _setting(None, "Ollama's address.")
    ollama_model: str | None = _setting(None, "The model that a bare `ollama` means.")

    discord_token: SecretStr | None = _setting(None, "The Discord bot's token.")
    hearhear_discord_api_url: str | None = _setting(None, "Another address for Discord's API.")
    hearhear_discord_shards: PositiveInt | None = _setting(
        None, "Shards in all. Unset: as many as Discord advises."
    )
    hearhear_discord_shard_ids: str | None = _setting(
        None, "The shards that this process runs, such as `0-3`. Unset: all."
    )
    hearhear_discord_edit_seconds: PositiveFloat = _setting(
        1.2, "The pause between edits of streamed speeches, shared by the debates of a channel."
    )
    slack_bot_token: SecretStr | None = _setting(None, "The Slack bot's token (`xoxb-…`).")
    slack_app_token: SecretStr | None = _setting(None, "The Socket Mode token (`xapp-…`).")
    slack_signing_secret: SecretStr | None = _setting(None, "Checks Slack's events over HTTP.")
    slack_client_id: str | None = _setting(None, "For installing in many workspaces by OAuth.")
    slack_client_secret: SecretStr | None = _setting(None, "Goes with `SLACK_CLIENT_ID`.")
    hearhear_slack_api_url: str | None = _setting(None, "Another address for Slack's API.")
    hearhear_slack_public_url: str | None = _setting(
        None, "Where Slack reaches `serve` over HTTP, such as `https://bot.example.com`."
    )
    hearhear_slack_token_key: SecretStr | None = _setting(
        None, "Encrypts the tokens of workspaces that install by OAuth. 32 or more characters."
    )
    hearhear_slack_managers: str = _setting(
        "", "Ids of Slack members who manage every channel, with commas between."
    )
    hearhear_slack_commands: str = _setting(
        "", "Renames Slack commands that another app owns: `history=debates,ask=judge`."
    )

    hearhear_database: str = _setting(
        str(user_data_path("hearhear") / "hearhear.db"),
        "A SQLite file's path, or a `postgresql://` URL.",
    )
    hearhear_cache: Path = _setting(
        user_cache_path("hearhear"), "The folder for embedded models and countries' profiles."
    )
    hearhear_prompts: Path | None = _setting(
        None, "A folder whose formats, roles and personas add to or replace the built-in ones."
    )
    hearhear_search: str = _setting("off", "`off`, `duckduckgo`, `wikipedia`, or a SearXNG URL.")
    hearhear_contact: str = _setting(
        "", "Your email address or web page, sent only to Wikipedia, which asks bots for one."
    )

    hearhear_debates_per_channel: NonNegativeInt = _setting(
        2, "Debates at once in a chat channel. 0 lifts the limit."
    )
    hearhear_debates_per_hour: NonNegativeInt = _setting(
        5, "Debates that one member may start in an hour. 0 lifts the limit."
    )
    hearhear_daily_tokens: NonNegativeInt = _setting(
        1_000_000, "Tokens that one chat server may spend in a UTC day. 0 lifts the limit."
    )
    hearhear_member_share: Annotated[float, Field(ge=0, le=1)] = _setting(
        0.25, "The share of those tokens that one member may use. Managers are exempt. 0 lifts it."
    )
    hearhear_asks_per_minute: NonNegativeInt = _setting(
        6, "Times that one member may `/chat` or `/ask` in a minute. 0 lifts the limit."
    )
    hearhear_retention_days: NonNegativeInt = _setting(
        0, "Debates, chats and suggested topics older than this are deleted. 0 keeps them."
    )
    hearhear_poll_seconds: Annotated[float, Field(ge=0, le=_YEAR)] = _setting(
        60, "How long each vote of an Oxford debate stays open in chat and on the page."
    )
    hearhear_turn_minutes: Annotated[float, Field(gt=0, le=_YEAR // 60)] = _setting(
        60, "How long a human seat may take to speak."
    )

    hearhear_api_token: SecretStr | None = _setting(
        None, "Guards the web page and the API; required when `serve` listens beyond loopback."
    )
    hearhear_api_shows_chat: bool = _setting(
        False, "Lets the web page and the API read the debates of chat channels."
    )
    hearhear_worker_debates: PositiveInt = _setting(200, "Debates that one worker runs at once.")
    hearhear_metrics_port: Annotated[int, Field(ge=1, le=65535)] | None = _setting(
        None, "Serves Prometheus metrics on this port (needs the `postgres` extra)."
    )
    hearhear_metrics_host: str = _setting("127.0.0.1", "The address that serves the metrics.")
    hearhear_log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = _setting(
        "INFO", "How much `serve` and `worker` log: `DEBUG`, `INFO`, `WARNING` or `ERROR`."
    )

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, given: dict[str, Any]) -> dict[str, Any]:
        tidy = {name: _tidy(v) if isinstance(v, str) else v for name, v in given.items()}
        return {name: value for name, value in tidy.items() if value != ""}

    @field_validator("hearhear_log_level", mode="before")
    @classmethod
    def _in_capitals(cls, level: str) -> str:
        return level.upper()

    @field_validator("hearhear_database", "hearhear_cache", "hearhear_prompts", mode="before")
    @classmethod
    def _with_home(cls, path: Any) -> Any:
        return os.path.expanduser(path) if path else path  # noqa: PTH111 - Path would spoil a URL

    @field_validator("hearhear_database")
    @classmethod
    def _known_database(cls, database: str) -> str:
        if "://" in database and not database.startswith(POSTGRES_SCHEMES):
            raise ValueError("should be a file's path or a postgresql:// URL")
        return database

    @field_validator("*")
    @classmethod
    def _sendable(cls, value: Any, info: ValidationInfo) -> Any:
        name = info.field_name or ""
        # Ollama's own tools take an address with no scheme.
        is_address = name.endswith(("_url", "_endpoint")) and name != "ollama_base_url"
        if is_address and value and not re.fullmatch(r"(?i)https?://[^\s/]\S*", value):
            raise ValueError("should be an address that begins with http:// or https://")
        if isinstance(value, SecretStr) and not re.fullmatch("[ -~]*", value.get_secret_value()):
            raise ValueError("holds a character that no key has, so copy it again")
        return value

    @property
    def uses_postgres(self) -> bool:
        return self.hearhear_database.startswith(POSTGRES_SCHEMES)

    def secrets(self) -> list[str]:
        """Every value that must stay out of chat, logs and exports."""
        found = []
        for _, value in self:
            if isinstance(value, SecretStr):
                found.append(value.get_secret_value())
            elif isinstance(value, str):
                found += passwords_in(value)
        return list(dict.fromkeys(found))


def passwords_in(address: str) -> list[str]:
    written = ["".join(groups) for groups in _PASSWORD.findall(address)]
    return [*written, *map(unquote, written)]


def load_settings(env_file: Path = Path(".env")) -> Settings:
    """Raises `InputError`, which never repeats a value: a key may be on the wrong line."""
    exported = {name.lower() for name, value in os.environ.items() if _tidy(value)}
    saved = {name: value for name, value in _read_env(env_file).items() if name not in exported}
    for name in sorted({*exported, *saved}):
        _warn_if_misspelt(name)
    try:
        return Settings(**{name: saved[name] for name in saved if name in Settings.model_fields})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        source = env_file if name in saved else "the environment"
        problem = re.sub(r"^(Input|Value error,) |, unable to .*", "", error["msg"])
        raise InputError(f"{name.upper()} in {source} {problem}.", name) from None


def _read_env(path: Path) -> dict[str, Any]:
    """Line by line, so that an open quote cannot swallow the settings below it."""
    if path.is_dir() or not path.exists():  # Some people call their virtual environment `.env`.
        return {}
    saved = {}
    for number, line in enumerate(read_text(path).translate(_PLAIN).split("\n"), 1):
        line = re.sub(r"(?i)^\s*(export\s+|set\s+|\$env:)?", "", line)
        name = re.split(r"\W", line)[0].lower()
        if name not in Settings.model_fields and not name.startswith("hearhear_"):
            continue  # The file may serve other programs too.
        # A backslash is part of a Windows path, never an escape.
        binding = next(parse_stream(StringIO(line.replace("\\", "\0"))))
        if binding.value is None or (binding.key or "").lower() != name:
            raise InputError(
                f"Line {number} of {path} should read {name.upper()}=value, with quotes in pairs."
            )
        saved[name] = binding.value.replace("\0", "\\")
    return saved


def _tidy(value: str) -> str:
    """Docker's `--env-file` and Windows' `set` leave the quotes on a value."""
    value = value.strip(" \t\r\n\xa0\u200b")
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1].strip() if quoted else value


def _warn_if_misspelt(name: str) -> None:
    if name.startswith("hearhear_") and name not in Settings.model_fields:
        for meant in get_close_matches(name, Settings.model_fields, n=1, cutoff=0.85):
            warning = "%s is not a setting, so it is ignored. Did you mean %s?"
            logging.getLogger(__name__).warning(warning, name.upper(), meant.upper())
