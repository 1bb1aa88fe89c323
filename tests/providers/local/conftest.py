import pytest

from hearhear.providers.local.conversion import convert
from hearhear.providers.local.model import LocalModel
from hearhear.providers.local.names import TINY
from hearhear.settings import Settings
from testkit.standins.hub import HubStandin, toy_files


@pytest.fixture(scope="session")
def toy_gguf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    for name, data in toy_files().items():
        (folder / name).write_bytes(data)
    convert(folder, folder / "toy.gguf", "Q8_0", lambda done, total: None)
    return folder / "toy.gguf"


@pytest.fixture
async def hub(monkeypatch, tmp_path):
    async with HubStandin() as hub:
        hub.repositories[TINY.repository] = toy_files()
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hugging-face"))
        for name in ("HF_HUB_OFFLINE", "HF_HUB_CACHE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        yield hub


@pytest.fixture
async def open_model():
    opened = []

    def open_model(name, progress=None, **settings):
        settings = Settings(hearhear_local_threads=1, **settings)
        opened.append(LocalModel(name and str(name), settings, progress))
        return opened[-1]

    yield open_model
    for model in opened:
        await model.close()
