"""Each format, beside the longest chain of calls that wait for one another in its plan."""

from benchmarks.speed.debates import bot_from_environment, hold, timed
from benchmarks.speed.figures import slowdown
from hearhear.engine.planning.step_graph import steps_without_a_call
from testkit.members import member_in

_SEATS = {"summit": "France, India, Brazil", "decision": "Ban them, Charge them, Leave them"}


async def measure(bench):
    async with bench.model() as model:
        env = bench.env(model["env"], {"HEARHEAR_POLL_SECONDS": "0"})
        results = await bench.apart(hold_each, env)
    for name, seconds, calls, chain in results:
        floor = chain * bench.sizes.call_seconds
        yield slowdown(f"`{name}`, {calls} calls", seconds, floor, f"a chain of {chain}", 1.03)


async def hold_each():
    results = []
    async with bot_from_environment() as bot:
        await hold(bot, member_in("start-up"), rounds=1)
        for name in sorted(format.name for format in bot.catalog.formats()):
            holding = hold(bot, member_in(name), format=name, seats=_SEATS.get(name))
            seconds, debate = await timed(holding)
            results.append((name, seconds, debate.usage.calls, longest_chain(debate.plan.steps)))
    return results


def longest_chain(steps):
    """In calls. A ballot's readings run at once, and so do a speech's checks, after its draft."""
    ends = {}
    for step in steps:
        calls = (step.returns not in steps_without_a_call(steps)) + bool(step.checks)
        calls += step.decides  # The options are weighed before the memo is written.
        ends[step.id] = calls + max((ends[need] for need in step.needs), default=0)
    return max(ends.values())
