import pytest

from tests.adapters.web.site import open_site
from tests.standins.models import ModelStandin


@pytest.fixture
async def model():
    async with ModelStandin() as standin:
        yield standin


@pytest.fixture
async def site(model):
    async with open_site(model.settings()) as opened:
        yield opened
