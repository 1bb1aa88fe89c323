import asyncio

import gguf
import pytest

from hearhear.engine.errors import Misconfigured
from hearhear.providers.local.fetching import pick_files
from hearhear.providers.local.names import SMOLLM3, TINY, parse
from testkit.standins.hub import toy_smollm3_files


def kept(tmp_path):
    files = (tmp_path / "cache").rglob("*")
    return [file.name for file in files if file.is_file() and file.stat().st_size > 1000]


async def test_model_is_downloaded_once_with_progress_by_two_at_once(open_model, hub, tmp_path):
    steps = []
    models = [open_model("135m", lambda *step: steps.append(step)) for _ in range(2)]
    infos = await asyncio.gather(*(model.prepare() for model in models))
    size = len(hub.repositories[TINY.repository]["model.safetensors"])
    assert {info.spec for info in infos} == {"local:smollm2-135m"}
    assert hub.downloads.count("model.safetensors") == 1
    assert ("Downloading SmolLM2 135M", size, size) in steps
    assert any(what.startswith("Converting") and done == total for what, done, total in steps)
    assert kept(tmp_path) == ["smollm2-135m-Q8_0.gguf"]


async def test_smollm3_is_built_from_its_shards_and_loads(open_model, hub, tmp_path):
    hub.repositories[SMOLLM3.repository] = toy_smollm3_files()
    assert (await open_model("3b").prepare()).spec == "local:smollm3-3b"
    assert kept(tmp_path) == ["smollm3-3b-Q4_0.gguf"]
    fields = gguf.GGUFReader(next(tmp_path.rglob("*.gguf"))).fields
    assert fields["general.architecture"].contents() == "smollm3"
    assert fields["tokenizer.ggml.pre"].contents() == "smaug-bpe"


async def test_interrupted_download_and_conversion_are_run_again(open_model, hub, tmp_path):
    hub.stall = "model.safetensors"
    preparing = asyncio.create_task(open_model("135m").prepare())
    await hub.stalled.wait()
    preparing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await preparing
    half_converted = tmp_path / "cache/models/smollm2-135m.partial/smollm2-135m-Q8_0.gguf"
    half_converted.write_bytes(b"GGUF")
    hub.stall = None
    assert (await open_model("135m").prepare()).context_tokens == 1024
    assert hub.downloads.count("tokenizer.json") == 1
    assert kept(tmp_path) == ["smollm2-135m-Q8_0.gguf"]


async def test_damaged_download_is_reported_and_not_kept(open_model, hub, tmp_path):
    files = hub.repositories[TINY.repository]
    files["model.safetensors"] = files["model.safetensors"][:-500]
    with pytest.raises(Misconfigured, match="damaged"):
        await open_model("135m").prepare()
    assert kept(tmp_path) == []


async def test_gguf_from_the_hub_then_works_offline(open_model, hub, toy_gguf):
    hub.repositories["me/toy"] = {"toy-Q4_K_M.gguf": toy_gguf.read_bytes(), "toy-F16.gguf": b""}
    assert (await open_model("hf.co/me/toy").prepare()).spec == "local:me/toy"
    hub.repositories.clear()
    assert (await open_model("me/toy").prepare()).spec == "local:me/toy"
    assert hub.downloads == ["toy-Q4_K_M.gguf"]


async def test_unknown_repository_is_named(open_model, hub):
    with pytest.raises(Misconfigured, match="Hugging Face has no me/nothing"):
        await open_model("me/nothing").prepare()


async def test_offline_first_run_says_what_to_do(open_model, hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(Misconfigured, match=r"can't download SmolLM2 135M.*local:PATH"):
        await open_model("135m").prepare()


async def test_cache_that_cannot_be_written_is_named(open_model, hub, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    with pytest.raises(Misconfigured, match="HEARHEAR_CACHE"):
        await open_model("135m").prepare()


SHARDS = ["big/m-Q6_K-00001-of-00002.gguf", "big/m-Q6_K-00002-of-00002.gguf"]
LISTED = ["README.md", "m-IQ4_0.gguf", "m.q4_0.gguf", "m-Q8_0.gguf", "mmproj-Q4_K_M.gguf", *SHARDS]


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("me/m", ["m.q4_0.gguf"]),
        ("me/m:q8_0", ["m-Q8_0.gguf"]),
        ("me/m:Q6_K", SHARDS),
        (f"me/m/{SHARDS[1]}", SHARDS),
    ],
)
def test_name_picks_its_files(name, files):
    assert pick_files(parse(name), LISTED) == files


def test_absent_quantization_lists_what_there_is():
    with pytest.raises(Misconfigured, match=r"m-Q8_0\.gguf"):
        pick_files(parse("me/m:Q2_K"), LISTED)


def test_repository_of_other_weights_is_refused():
    with pytest.raises(Misconfigured, match="holds no GGUF"):
        pick_files(parse("me/m"), ["model.safetensors"])
