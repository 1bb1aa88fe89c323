"""Every setting, once. They come from the environment, or else from a `.env` file."""

from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


def _setting(default: Any, description: str) -> Any:
    return Field(default, description=description)


class Settings(BaseSettings):
    """A field's name, in capitals, is the setting's name."""

    model_config = SettingsConfigDict(frozen=True, env_ignore_empty=True, extra="ignore")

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
    slack_bot_token: SecretStr | None = _setting(None, "The Slack bot's token (`xoxb-…`).")
    slack_app_token: SecretStr | None = _setting(None, "The Socket Mode token (`xapp-…`).")
    slack_signing_secret: SecretStr | None = _setting(None, "Checks Slack's events over HTTP.")
    slack_client_id: str | None = _setting(None, "For installing in many workspaces by OAuth.")
    slack_client_secret: SecretStr | None = _setting(None, "Goes with `SLACK_CLIENT_ID`.")
    hearhear_slack_api_url: str | None = _setting(None, "Another address for Slack's API.")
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

    hearhear_debates_per_channel: NonNegativeInt = _setting(
        2, "Debates at once in a chat channel. 0 lifts the limit."
    )
    hearhear_debates_per_hour: NonNegativeInt = _setting(
        5, "Debates that one member may start in an hour. 0 lifts the limit."
    )
    hearhear_daily_tokens: NonNegativeInt = _setting(
        1_000_000, "Tokens that one chat server may spend in a UTC day. 0 lifts the limit."
    )
    hearhear_retention_days: NonNegativeInt = _setting(
        0, "Debates and chats older than this are deleted. 0 keeps them."
    )
    hearhear_poll_seconds: Annotated[float, Field(ge=0)] = _setting(
        60, "How long each vote of an Oxford debate stays open in chat and on the page."
    )
    hearhear_turn_minutes: PositiveFloat = _setting(60, "How long a human seat may take to speak.")

    hearhear_api_token: SecretStr | None = _setting(
        None, "Guards the web page and the API; required when `serve` listens beyond loopback."
    )
    hearhear_api_shows_chat: bool = _setting(
        False, "Lets the web page and the API read the debates of chat channels."
    )
    hearhear_worker_debates: PositiveInt = _setting(200, "Debates that one worker runs at once.")
    hearhear_metrics_port: PositiveInt | None = _setting(
        None, "Serves Prometheus metrics on this port (needs the `postgres` extra)."
    )
    hearhear_log_level: str = _setting("INFO", "`DEBUG`, `INFO`, `WARNING` or `ERROR`.")

    @property
    def uses_postgres(self) -> bool:
        return self.hearhear_database.startswith(("postgresql://", "postgres://"))

    def secrets(self) -> list[str]:
        """Every value that must stay out of chat, logs and exports."""
        values = (value for _, value in self if isinstance(value, SecretStr))
        return [value.get_secret_value() for value in values]
