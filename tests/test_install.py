"""The package works outside the checkout, with only the dependencies that it declares."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from testkit.standins.models import ModelStandin
from tests.adapters.web.process import output_of, served

ROOT = Path(__file__).parents[1]
UV = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


async def wheel(folder):
    await output_of(UV, "build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("hearhear-*.whl"))


async def git_url(folder):
    """A repository of the files as they stand, committed or not."""
    listing = await output_of("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for command in (("init", "-q"), ("add", "."), (*author, "commit", "-qm", "All")):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return f"git+{folder.as_uri()}"


@pytest.fixture
def clean_environment():
    """Installing needs the developer's proxy, which the usual fixture takes away."""


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_an_installed_copy_debates_and_serves_the_page(source, tmp_path):
    venv, home = tmp_path / "venv", tmp_path / "home"
    home.mkdir()
    await output_of(UV, "venv", "--python", sys.executable, venv)
    await output_of(UV, "pip", "install", "--python", venv, await source(tmp_path / "source"))
    hearhear, python = venv / "bin" / "hearhear", venv / "bin" / "python"

    async with ModelStandin() as model:
        here = {"env": model.env | {"HOME": str(home), "PATH": os.defpath}, "cwd": home}
        typed = "import hearhear; from hearhear import Debate; print(hearhear.__path__[0])"
        installed = Path((await output_of(python, "-c", typed, **here)).strip())
        assert installed.is_relative_to(venv)
        assert (installed / "py.typed").exists()

        debate = json.loads(await output_of(hearhear, "debate", "Tea or coffee?", "--json", **here))
        assert (debate["status"], len(debate["speeches"])) == ("completed", 8)

        async with (
            served([hearhear], **here) as address,
            httpx2.AsyncClient(base_url=address, timeout=120, trust_env=False) as client,
        ):
            page = await client.get("/")
            static = (ROOT / "hearhear/adapters/web/static").iterdir()
            docs = re.findall(r'src="(/[^"]+)"', (await client.get("/docs")).text)
            assert "What shall we debate?" in page.text
            french = await client.get("/", headers={"Accept-Language": "fr"})
            assert 'lang="fr"' in french.text and "What shall we debate?" not in french.text
            for path in [*docs, *(f"/static/{file.name}" for file in static)]:
                assert (await client.get(path)).status_code == 200, path
            held = (await client.post("/api/v1/debates", json={"topic": "Cats or dogs?"})).json()
            exported = await client.get(f"/api/v1/debates/{held['id']}/export?as=html")
            assert 'id="speech-4"' in exported.text
