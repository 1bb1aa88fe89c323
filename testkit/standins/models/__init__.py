"""The OpenAI, Azure, Gemini, Anthropic and Ollama APIs on one loopback port."""

from testkit.standins.models.exchange import Fault, Seen
from testkit.standins.models.server import KEY, ModelStandin

__all__ = ["KEY", "Fault", "ModelStandin", "Seen"]
