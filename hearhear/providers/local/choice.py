"""Chooses the default model: the largest that finishes a standard debate in about five minutes."""

import os
import platform
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from hearhear.engine.values import Frozen
from hearhear.providers.local.machine import core_limit, memory_limit
from hearhear.providers.local.names import LARGE, SMALL, BuiltIn

TARGET_SECONDS = 300
LARGE_MEMORY = 5 * 2**30
# What three rounds and a ballot take, as counted by benchmarks/embedded.py.
TOKENS_READ = 3200
TOKENS_WRITTEN = 700
# The speed test takes its best rates, on a short prompt. Debates took 1.4 to 1.6 times as long.
SLOWDOWN = 1.5


class Capacity(Frozen):
    """Tokens a second on the large model, and bytes of memory."""

    reads: float
    writes: float
    memory: int


class _SavedTiming(Frozen):
    machine: str
    capacity: Capacity


def choose(capacity: Capacity) -> BuiltIn:
    seconds = SLOWDOWN * (TOKENS_READ / capacity.reads + TOKENS_WRITTEN / capacity.writes)
    return LARGE if seconds <= TARGET_SECONDS and capacity.memory >= LARGE_MEMORY else SMALL


def remember(folder: Path, threads: int | None, capacity: Capacity) -> None:
    record = _SavedTiming(machine=_machine(threads), capacity=capacity)
    (folder / "speed.json").write_text(record.model_dump_json(indent=2))


def recall(folder: Path, threads: int | None) -> Capacity | None:
    """What was measured, unless the record is damaged or the folder has moved to other hardware."""
    with suppress(OSError, ValidationError):
        record = _SavedTiming.model_validate_json((folder / "speed.json").read_bytes())
        capacity = record.capacity
        if record.machine == _machine(threads) and min(capacity.reads, capacity.writes) > 0:
            return capacity
    return None


def _machine(threads: int | None) -> str:
    cores = threads or core_limit() or os.cpu_count()
    return f"{platform.machine()}, {cores} cores, memory limit {memory_limit()}"
