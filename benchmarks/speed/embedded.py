"""A debate on the embedded model, beside the runtime's own rates."""

from benchmarks import embedded
from benchmarks.speed.figures import slowdown


async def measure(bench):
    result = await embedded.measure()
    name = f"A debate on `{result.model}`"
    yield slowdown(name, result.seconds, result.floor, "the runtime's own rates", 1.1)
