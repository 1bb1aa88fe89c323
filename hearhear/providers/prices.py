"""Prices and context sizes, from the table that ships with genai-prices. Nothing is fetched."""

from decimal import Decimal
from typing import TYPE_CHECKING

from hearhear.engine.values import Usage

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

_SELLERS = {"openai": "openai", "azure": "azure", "gemini": "google", "anthropic": "anthropic"}
_FREE = ("local", "ollama")


def cost(model: str, usage: Usage) -> Decimal | None:
    """US dollars at list price. None where the price is unknown, which is not the same as free."""
    if model.partition(":")[0] in _FREE:
        return None if model.endswith("cloud") else Decimal(0)
    # Some prices rise with the length of one prompt, so a total is priced as its average call.
    calls = max(usage.calls, 1)
    cached = min(usage.cached_tokens, usage.input_tokens)
    written = min(usage.cache_write_tokens, usage.input_tokens - cached)
    counts = (usage.input_tokens - cached - written, cached, written, usage.output_tokens)
    whole = _price(model, *(count // calls for count in counts))
    rest = _price(model, *(count % calls for count in counts))
    return whole.total_price * calls + rest.total_price if whole and rest else None


def context_window(model: str) -> int | None:
    price = _price(model, 0, 0, 0, 0)
    return price.model.context_window if price else None


def _price(
    model: str, fresh: int, cached: int, written: int, output: int
) -> "PriceCalculation | None":
    provider, _, name = model.partition(":")
    if provider not in _SELLERS:
        return None
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=fresh + cached + written,
        cache_read_tokens=cached,
        cache_write_tokens=written,
        output_tokens=output,
    )
    try:
        return genai_prices.calc_price(usage, name, provider_id=_SELLERS[provider])
    except LookupError:
        return None
