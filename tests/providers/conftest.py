import pytest

from hearhear.providers.calls.pool import ModelPool
from testkit.standins.models import ModelStandin


@pytest.fixture
async def standin():
    async with ModelStandin() as server:
        yield server


@pytest.fixture(params=["openai", "azure", "gemini", "anthropic", "ollama"])
def api(request):
    return request.param


@pytest.fixture
async def open_pool(standin):
    """Opens pools on the stand-in, and closes them afterwards."""
    pools = []

    def opened(api="openai", **settings):
        settings = {"hearhear_retry_seconds": 0.001} | settings
        pools.append(ModelPool(standin.settings(api, **settings)))
        return pools[-1]

    yield opened
    for pool in pools:
        await pool.close()
