"""What a debate with a long context pays for its input, given the providers' caches."""

from benchmarks.speed.debates import recorded_calls
from benchmarks.speed.figures import Figure
from testkit.prompt_caches import PROVIDERS, Automatic, long_context, uncached

CONTEXT_TOKENS = 20_000


async def measure(bench):
    plain, *by_provider = await bench.apart(bills, bench.env())
    name, beside = "Input bill of a debate with a long context", f"the context: {CONTEXT_TOKENS:,}"
    yield Figure(name, f"{plain:,.0f} tokens", beside, plain / CONTEXT_TOKENS, 3.7)
    for provider, (bill, whole) in zip(PROVIDERS, by_provider, strict=True):
        name, beside = f"The same by the rules of {provider}", f"no cache: {whole:,}"
        yield Figure(name, f"{bill:,.0f} tokens", beside, bill / whole, 0.45, shown_as="{:.0%}")


async def bills():
    context = long_context(CONTEXT_TOKENS)
    found = [Automatic().bill(await recorded_calls(rounds=3, context=context))]
    for model, rules in PROVIDERS.values():
        calls = await recorded_calls(model, rounds=3, context=context)
        found.append((rules.bill(calls), uncached(calls)))
    return found
