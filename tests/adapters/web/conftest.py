import pytest

from testkit.standins.models import ModelStandin
from tests.adapters.web.site import open_site


@pytest.fixture
async def model():
    async with ModelStandin() as standin:
        yield standin


@pytest.fixture
async def site(model):
    async with open_site(model.settings()) as opened:
        yield opened
