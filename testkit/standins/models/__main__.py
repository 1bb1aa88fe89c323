"""Runs the stand-in as its own process. Its first line of output is JSON: `url` and `env`.

GET /stats gives its counts, and /stats?reset also clears them.
"""

import argparse
import asyncio
import contextlib
import json

from testkit.standins.models.server import ModelStandin

OPTIONS = {
    "port": (int, "0 picks a free one"),
    "first-token": (float, "seconds before the first chunk"),
    "duration": (float, "seconds from the first chunk to the last"),
    "characters": (int, "the length of a reply in prose"),
    "chunk": (int, "characters a chunk"),
    "opening": (str, "begins every reply in prose"),
    "failure-rate": (float, "the share of calls that meet a passing fault"),
    "seed": (int, "for those faults"),
    "context-tokens": (int, "longer prompts are rejected"),
}


async def serve(options):
    async with ModelStandin(key=None, record=False, **options) as standin:
        print(json.dumps({"url": standin.url, "env": standin.env}), flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    for name, (kind, meaning) in OPTIONS.items():
        parser.add_argument(f"--{name}", type=kind, help=meaning)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve(vars(parser.parse_args())))
