"""Short debates on SmolLM2 135M, through the command line. Run them with .ci/ollama."""

import hashlib
import json
import os
import subprocess
import sys

import httpx2
import pytest

from hearhear.engine.ports import Request, Turn
from hearhear.engine.text.prose import ends_whole
from hearhear.providers.local.fetching import fetch
from hearhear.providers.local.model import LocalModel, models_folder
from hearhear.providers.local.names import TINY
from hearhear.settings import Settings

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(600)]

# Two threads that wait for each other crawl when other tests want the cores too.
THREADS = 1


def debate(model, **environment):
    command = ["debate", "Should cities ban cars downtown?", "--rounds", "1", "--model", model]
    run = subprocess.run(
        [sys.executable, "-m", "hearhear", *command, "--json"],
        env=os.environ | {"HEARHEAR_LOCAL_THREADS": str(THREADS)} | environment,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert "demonstration" in run.stderr
    return json.loads(run.stdout)


def assert_whole(debate):
    assert debate["status"] == "completed"
    assert [speech["side"] for speech in debate["speeches"]] == ["pro", "con"] * 2
    for speech in debate["speeches"]:
        claim = f"cities should {'not ' * (speech['side'] == 'con')}ban cars downtown"
        assert speech["text"].lower().count(f"{claim}, because") >= 1
        assert len(speech["text"]) > len(claim) + len(", because")
        assert ends_whole(speech["text"]) or speech["text"].endswith("…")
    assert debate["verdict"]["winner"] in ("pro", "con", "tie")
    assert debate["verdict"]["demonstration"]
    assert debate["usage"]["calls"] >= 6
    assert debate["usage"]["output_tokens"] > 40


def test_embedded_model_holds_a_debate_and_reuses_what_it_read():
    held = debate(f"local:{TINY.name}")
    assert_whole(held)
    assert held["usage"]["cached_tokens"] > 100


async def test_converted_model_still_knows_what_it_knew():
    model = LocalModel(TINY.name, Settings(hearhear_local_threads=THREADS))
    question = Request("", (Turn("user", "What is the capital of France?"),), 20, temperature=0)
    try:
        *pieces, _ = [piece async for piece in model.stream(question)]
    finally:
        await model.close()
    assert "Paris" in "".join(pieces)


@pytest.mark.skipif("HEARHEAR_TEST_OLLAMA" not in os.environ, reason="run under .ci/ollama")
def test_ollama_holds_a_debate():
    url = os.environ["HEARHEAR_TEST_OLLAMA"]
    weights = fetch(TINY, models_folder(Settings()), lambda *_: None).read_bytes()
    digest = f"sha256:{hashlib.sha256(weights).hexdigest()}"
    model = {"model": "smol", "files": {"smol.gguf": digest}, "parameters": {"num_thread": THREADS}}
    with httpx2.Client(base_url=url, timeout=300, trust_env=False) as ollama:
        ollama.post(f"/api/blobs/{digest}", content=weights).raise_for_status()
        ollama.post("/api/create", json=model | {"stream": False}).raise_for_status()
    assert_whole(debate("ollama:smol", OLLAMA_BASE_URL=url))
