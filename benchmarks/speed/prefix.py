"""How much of the speakers' prompts a provider's prefix cache cannot serve."""

from os.path import commonprefix

from benchmarks.speed.debates import recorded_calls
from benchmarks.speed.figures import Figure


async def measure(bench):
    calls = await bench.apart(speakers_calls, bench.env())
    total = sum(len(prompt) for prompt, _, _ in calls)
    sent = [(prompt, began, began) for prompt, began, _ in calls]
    for name, fresh, target in (
        ("Speakers' prompt characters outside a prefix already sent", uncached(sent), 0.15),
        ("The same, if only an answered call fills the cache", uncached(calls), None),
    ):
        beside = f"all {total:,}, `standard`, 10 rounds"
        yield Figure(name, f"{fresh:,}", beside, fresh / total, target, shown_as="{:.1%}")


async def speakers_calls():
    calls = await recorded_calls(rounds=10)
    return [(call.prompt, call.started, call.ended) for call in calls if call.schema is None]


def uncached(calls):
    """Each call is its prompt, when it was sent, and from when the cache holds it."""
    fresh = 0
    for prompt, began, _ in calls:
        held = (other for other, _, cached in calls if cached < began)
        shared = (commonprefix([prompt, each]) for each in held)  # noqa: RUF071 - text, not paths
        fresh += len(prompt) - max(map(len, shared), default=0)
    return fresh
