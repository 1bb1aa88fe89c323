import pytest

from hearhear.bot.store import open_store
from testkit.standins.postgres import fresh_database


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def address(request, tmp_path):
    if request.param == "sqlite":
        yield str(tmp_path / "store.db")
    else:
        with fresh_database() as url:
            yield url


@pytest.fixture
async def store(address):
    async with open_store(address) as store:
        yield store
