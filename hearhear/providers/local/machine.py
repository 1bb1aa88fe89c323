"""How much of this machine the process may use. In a container that is less than it can see."""

import os
from pathlib import Path

_CONTROL_GROUP = Path("/sys/fs/cgroup")


def core_limit(group: Path = _CONTROL_GROUP) -> int | None:
    """None where all cores are free to use. Threads beyond a limit slow llama.cpp many times."""
    present = os.cpu_count() or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else present
    match _numbers(group / "cpu.max"):
        case [quota, period]:
            allowed = min(allowed, max(1, quota // period))
    return allowed if allowed < present else None


def memory_limit(group: Path = _CONTROL_GROUP) -> int | None:
    return next(iter(_numbers(group / "memory.max")), None)


def _numbers(path: Path) -> list[int]:
    try:
        return [int(word) for word in path.read_text().split()]
    except (OSError, ValueError):  # "max" means no limit.
        return []
