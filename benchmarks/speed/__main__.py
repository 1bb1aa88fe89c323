"""Measures hearhear's speed and memory beside baselines, and fails if a target is missed."""

import argparse
import asyncio
import resource
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.speed.bench import TINY, Bench, Sizes
from benchmarks.speed.figures import HEADING

ROWS = (
    "bill", "peer", "formats", "startup", "prefix", "crowd", "posting", "fairness", "archive",
    "schedules", "memory", "embedded",
)  # fmt: skip
_OPEN_FILES = 8192


async def main(rows, sizes):
    missed = False
    print(HEADING, flush=True)
    with tempfile.TemporaryDirectory() as run:
        for row in rows:
            with tempfile.TemporaryDirectory(dir=run) as folder:
                measure = import_module(f"benchmarks.speed.{row}").measure
                async for figure in measure(Bench(Path(folder), sizes)):
                    print(figure, flush=True)
                    missed |= figure.missed
    return missed


def _allow_a_connection_for_each_call():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(_OPEN_FILES, hard)), hard))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, help="default: all")
    parser.add_argument("--skip", nargs="+", choices=ROWS, default=())
    parser.add_argument("--tiny", action="store_true", help="only checks that the rows run")
    given = parser.parse_args()
    _allow_a_connection_for_each_call()
    rows = [row for row in given.rows if row not in given.skip]
    missed = asyncio.run(main(rows, TINY if given.tiny else Sizes()))
    sys.exit(missed and not given.tiny)
