import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# It outranks the developer's LANG and LC_ALL, here and in every process that a test starts.
os.environ["LANGUAGE"] = "en"

_OURS = ("HEARHEAR_", "OPENAI_", "AZURE_", "GEMINI_", "GOOGLE_", "ANTHROPIC_", "OLLAMA_")


@pytest.fixture(autouse=True)
def clean_environment(request, monkeypatch, tmp_path):
    """No test sees the developer's keys, proxy, `.env` or database."""
    real_model = request.node.get_closest_marker("real_model") is not None
    kept = ("HEARHEAR_TEST_", "HEARHEAR_CACHE") if real_model else ("HEARHEAR_TEST_",)
    for name in list(os.environ):
        proxy = name.upper() in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY") and not real_model
        if proxy or (name.startswith((*_OURS, "DISCORD_", "SLACK_")) and not name.startswith(kept)):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HEARHEAR_DATABASE", str(tmp_path / "hearhear.db"))
    monkeypatch.setenv("HEARHEAR_RETRY_SECONDS", "0.01")
    if not real_model:
        monkeypatch.setenv("HEARHEAR_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
