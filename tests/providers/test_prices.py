import re
from pathlib import Path

import genai_prices
import pytest

from hearhear.engine.values import Usage
from hearhear.providers.apis.endpoints import SERVICES
from hearhear.providers.prices import context_window, cost

CALL = Usage(calls=1, input_tokens=3001, cached_tokens=1000, output_tokens=507)


def test_a_cost_is_the_librarys_price_with_cached_tokens_cheaper():
    usage = genai_prices.Usage(input_tokens=3001, cache_read_tokens=1000, output_tokens=507)
    listed = genai_prices.calc_price(usage, "gpt-4o", provider_id="openai").total_price
    assert cost("openai:gpt-4o", CALL) == listed
    assert cost("openai:gpt-4o", CALL.model_copy(update={"calls": 7})) == listed
    assert cost("openai:gpt-4o", CALL.model_copy(update={"cached_tokens": 0})) > listed


def test_many_short_calls_are_not_priced_as_one_long_one():
    model = "gemini:gemini-2.5-pro"
    assert cost(model, sum([CALL] * 1000, Usage())) == 1000 * cost(model, CALL)


@pytest.mark.parametrize("model", ["openai:home-made", "mine:model", "", "ollama:big:120b-cloud"])
def test_an_unknown_price_is_not_zero(model):
    assert cost(model, CALL) is None


@pytest.mark.parametrize("model", ["local:smollm2-360m", "ollama:llama3"])
def test_a_model_on_ones_own_machine_is_free(model):
    assert cost(model, CALL) == 0


@pytest.mark.parametrize("provider", ["openai", "gemini", "anthropic"])
def test_each_default_model_has_a_price_and_a_context_size(provider):
    model = f"{provider}:{SERVICES[provider].default_model}"
    assert cost(model, CALL) > 0 and context_window(model) > 100_000


def test_a_cache_write_costs_a_quarter_more_than_plain_input():
    plain = Usage(calls=2, input_tokens=4001)
    written = Usage(calls=1, input_tokens=2001, cache_write_tokens=2001)
    written += Usage(calls=1, input_tokens=2000, cache_write_tokens=2000)
    model = "anthropic:claude-sonnet-5-5"
    assert cost(model, written) == cost(model, plain) * 5 / 4


def test_the_docs_name_only_default_models_so_that_none_is_retired_unseen():
    root = Path(__file__).parents[2]
    pages = [root / "README.md", *root.glob("docs/*.md"), *root.glob("benchmarks/*.py")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    named = re.findall(r"(?:openai|gemini|anthropic):((?:gpt|gemini|claude)-[\w.-]*\w)", text)
    assert named and set(named) <= {service.default_model for service in SERVICES.values()}
