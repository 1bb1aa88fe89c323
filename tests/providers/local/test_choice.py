import os
import subprocess
import sys

import pytest

from hearhear.providers.local import machine
from hearhear.providers.local.choice import Capacity, choose, recall, remember
from hearhear.providers.local.model import resolve_name
from hearhear.providers.local.names import LARGE, SMALL
from hearhear.settings import Settings
from testkit.standins.hub import toy_files

GIB = 2**30


@pytest.mark.parametrize(
    ("reads", "writes", "memory", "model"),
    [
        (45, 12, 8 * GIB, LARGE),
        (10, 6, 8 * GIB, SMALL),
        (500, 50, 2 * GIB, SMALL),
        (0.1, 0.1, GIB, SMALL),
    ],
)
def test_default_is_the_largest_that_keeps_up_and_never_the_tiny_one(reads, writes, memory, model):
    assert choose(Capacity(reads=reads, writes=writes, memory=memory)) == model


def test_timing_holds_only_for_the_threads_that_it_was_taken_with(tmp_path):
    capacity = Capacity(reads=45, writes=12, memory=8 * GIB)
    remember(tmp_path, 8, capacity)
    assert (recall(tmp_path, 8), recall(tmp_path, 1)) == (capacity, None)


def test_damaged_timing_is_taken_again(tmp_path):
    (tmp_path / "speed.json").write_text('{"machine": ')
    assert recall(tmp_path, None) is None


async def test_first_use_times_the_machine_and_settles_the_default(open_model, hub):
    settings = Settings(hearhear_local_threads=1)
    hub.repositories = {model.repository: toy_files() for model in (LARGE, SMALL)}
    assert resolve_name(None, settings) == "auto"
    info = await open_model(None).prepare()
    assert resolve_name(None, settings) in (LARGE.name, SMALL.name)
    assert info.spec == f"local:{resolve_name(None, settings)}"


@pytest.mark.parametrize(("quota", "cores"), [("250000", 2), ("50000", 1), ("max", None)])
def test_container_gets_no_more_threads_than_its_quota(quota, cores, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    (tmp_path / "cpu.max").write_text(f"{quota} 100000\n")
    assert machine.core_limit(tmp_path) == cores


def test_bot_imports_nothing_of_the_extra():
    code = "import sys, hearhear.providers.local.model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"xllamacpp", "numpy", "gguf", "huggingface_hub"} & set(loaded)
