"""A debate on the embedded model, beside the runtime's own rates.

    python -m benchmarks.embedded [--model local:360m] [--rounds 3]

The floor is what llama.cpp alone needs to write as many tokens as the debate did, and to read the
bare transcript once for the speakers and once for each of the ballot's two readings.
Its rates are taken in the same run,
on that transcript. Loading the model is left out of both.
"""

import argparse
import asyncio
import secrets
import time
from dataclasses import dataclass

from hearhear.adapters.library.journal import MemoryJournal
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.planning.planner import make_plan
from hearhear.engine.ports import Tools
from hearhear.engine.state.options import Options
from hearhear.providers.calls.pool import ModelPool
from hearhear.providers.local import names
from hearhear.providers.local.fetching import fetch
from hearhear.providers.local.model import models_folder
from hearhear.settings import Settings

TOPIC = "Should cities ban cars downtown?"


@dataclass(frozen=True)
class Result:
    model: str
    seconds: float
    calls: int
    tokens_read: int
    """Not counting those that were already in the runtime's cache."""
    tokens_written: int
    transcript_tokens: int
    reads: float
    """The runtime's tokens a second."""
    writes: float

    @property
    def floor(self) -> float:
        return self.tokens_written / self.writes + 3 * self.transcript_tokens / self.reads

    @property
    def ratio(self) -> float:
        return self.seconds / self.floor

    def __str__(self) -> str:
        return (
            f"{self.model}: {self.seconds:.1f} s for {self.calls} calls, which read "
            f"{self.tokens_read:,} tokens and wrote {self.tokens_written:,}.\n"
            f"The runtime reads {self.reads:.1f} and writes {self.writes:.1f} tokens a second; "
            f"the transcript has {self.transcript_tokens:,}.\n"
            f"{self.ratio:.2f} times the floor ({self.floor:.1f} s)."
        )


async def measure(model: str = "local", rounds: int = 3) -> Result:
    settings = Settings(hearhear_model=model)
    pool = ModelPool(settings)
    try:
        plan = await make_plan(Options(topic=TOPIC, rounds=rounds), Catalog(), pool.caller())
        journal, began = MemoryJournal(plan), time.perf_counter()
        async for _ in journal.run(Tools(pool.caller())):
            pass
        seconds = time.perf_counter() - began
    finally:
        await pool.close()
    usage, speeches = journal.debate.usage, [speech.text for speech in journal.debate.speeches]
    return Result(
        plan.model,
        seconds,
        usage.calls,
        usage.input_tokens - usage.cached_tokens,
        usage.output_tokens,
        *await asyncio.to_thread(_own_rates, plan.model, speeches, settings),
    )


def _own_rates(spec: str, speeches: list[str], settings: Settings) -> tuple[int, float, float]:
    """Reads the transcript speech by speech, and writes a little after each."""
    from hearhear.providers.local.runtime import start_server

    path = fetch(names.parse(spec.removeprefix("local:")), models_folder(settings), print)
    threads = settings.hearhear_local_threads
    server = start_server(path, secrets.token_urlsafe(), names.CONTEXT_TOKENS, threads)
    calls = [
        {"prompt": "\n\n".join(speeches[: count + 1]), "n_predict": 24, "ignore_eos": True}
        for count in range(len(speeches))
    ]
    server.handle_completions({"prompt": "Warm up.", "n_predict": 2})
    timings = [server.handle_completions(call)["timings"] for call in calls]
    return (
        timings[-1]["cache_n"] + timings[-1]["prompt_n"],
        sum(t["prompt_n"] for t in timings) * 1000 / sum(t["prompt_ms"] for t in timings),
        len(timings) / sum(1 / t["predicted_per_second"] for t in timings),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="local", help="default: the one that suits this machine")
    parser.add_argument("--rounds", type=int, default=3)
    print(asyncio.run(measure(**vars(parser.parse_args()))))
