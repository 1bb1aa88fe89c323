"""How often the judge agrees with people, beside three baselines.

    python -m benchmarks.judge DEBATES.jsonl --model openai:gpt-5.4-mini

Each line of the file is {"motion", "context", "speeches": [{"side", "text"}], "winner"}.
A debate costs three calls: the ballot's two readings, and the plain prompt.
"""

import argparse
import asyncio
import sys
from contextlib import AsyncExitStack
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from statistics import NormalDist
from typing import Literal

from pydantic import BaseModel

from hearhear.engine.errors import HearhearError, InputError, ModelError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.judging.ruling import rule
from hearhear.engine.ports import Request, Turn
from hearhear.engine.results.ranking import leader
from hearhear.engine.state.log import Ballot
from hearhear.providers.calls.pool import ModelPool
from hearhear.settings import load_settings
from hearhear.transcripts import plan_judging, read_transcripts

ENOUGH_DEBATES = 30


class Pick(BaseModel):
    winner: Literal["pro", "con", "tie"]


@dataclass(frozen=True)
class Result:
    """A call that failed leaves None, which counts as a miss."""

    people: str
    longer: str
    ballot: Ballot | None
    plain: str | None


def wilson(hits, total):
    """The 95% score interval, which stays honest for small samples and extreme shares."""
    z = NormalDist().inv_cdf(0.975)
    centre, spread = hits + z * z / 2, z * sqrt(hits * (total - hits) / total + z * z / 4)
    return max(0.0, (centre - spread) / (total + z * z)), (centre + spread) / (total + z * z)


def words(transcript, side=None):
    return sum(len(said.text.split()) for said in transcript.speeches if side in (None, said.side))


async def ballot_for(transcript, catalog, caller, model):
    plan, log = await plan_judging(transcript, catalog, caller, judge_models=[model])
    return await rule(plan, log, plan.steps[-1].seat, 0, caller)


async def plain_pick(transcript, caller, model):
    speeches = "\n\n".join(f"{said.speaker}: {said.text}" for said in transcript.speeches)
    prompt = (
        f"Motion: {transcript.topic}\n{transcript.context}\n\n{speeches}\n\nWho won: pro or con?"
    )
    request = Request("You judge debates. Reply in JSON.", (Turn("user", prompt),), max_tokens=100)
    return (await caller.fill(model, request, Pick)).value.winner


async def measure(transcripts, catalog, caller, model, at_once=4):
    turnstile = asyncio.Semaphore(at_once)

    async def attempt(number, call):
        try:
            return await call
        except ModelError as error:
            print(f"debate {number}: {error}", file=sys.stderr)
            return None

    async def one(number, transcript):
        async with turnstile:
            ballot = await attempt(number, ballot_for(transcript, catalog, caller, model))
            plain = await attempt(number, plain_pick(transcript, caller, model))
        print(f"debate {number} of {len(transcripts)} done", file=sys.stderr)
        longer = leader({side: words(transcript, side) for side in ("pro", "con")})
        return Result(transcript.winner, longer, ballot, plain)

    return await asyncio.gather(*(one(n, each) for n, each in enumerate(transcripts, 1)))


def share(hits, total):
    if not total:
        return "not measured"
    low, high = wilson(hits, total)
    return f"{hits / total:6.1%}  ({hits}/{total}; 95% interval {low:.0%} to {high:.0%})"


def report(results, model):
    ballots = [result.ballot for result in results if result.ballot]
    picks = {
        "hearhear's ballot": [result.ballot and result.ballot.winner for result in results],
        "one plain prompt": [result.plain for result in results],
        "always Con": ["con"] * len(results),
        "the longer side": [result.longer for result in results],
    }
    lines = [f"{model} on {len(results)} debates", "", "Agreement with the human winner"]
    for name, picked in picks.items():
        hits = sum(pick == result.people for pick, result in zip(picked, results, strict=True))
        failed = f", {picked.count(None)} failed" if None in picked else ""
        lines.append(f"  {name:<22}{share(hits, len(results))}{failed}")
    verified = sum(ballot.verified_quotations for ballot in ballots)
    offered = verified + sum(ballot.dropped_quotations for ballot in ballots)
    lines += [
        "",
        f"{'Flips between orders':<24}{share(sum(each.split for each in ballots), len(ballots))}",
        f"{'Ties':<24}{share(sum(each.winner == 'tie' for each in ballots), len(ballots))}",
        f"{'Quotations verified':<24}{share(verified, offered)}",
    ]
    if len(results) < ENOUGH_DEBATES:
        lines += ["", f"Fewer than {ENOUGH_DEBATES} debates: too few to quote an agreement figure."]
    if any(ballot.demonstration for ballot in ballots):
        lines += ["", "A demonstration model gives points alone, and quotes nothing."]
    return "\n".join(lines)


async def judged_debates(path, shortest=None):
    transcripts = await read_transcripts(path)
    for number, transcript in enumerate(transcripts, 1):
        if transcript.winner not in ("pro", "con", "tie"):
            raise InputError(f'Debate {number} in {path} needs a "winner": pro, con or tie.')
    return sorted(transcripts, key=words)[:shortest] if shortest else transcripts


async def run(arguments):
    transcripts = await judged_debates(arguments.file, arguments.shortest)
    async with AsyncExitStack() as stack:
        if arguments.standin:
            from testkit.standins.models import ModelStandin

            settings = (await stack.enter_async_context(ModelStandin(record=False))).settings()
        else:
            settings = load_settings()
        pool = ModelPool(settings)
        stack.push_async_callback(pool.close)
        caller = pool.caller()
        model = await caller.prepare(arguments.model)
        catalog = Catalog(settings.hearhear_prompts)
        at_once = 1 if model.demonstration else arguments.at_once
        results = await measure(transcripts, catalog, caller, model.spec, at_once)
    print(report(results, model.spec))
    return 0 if any(result.ballot for result in results) else 1


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks.judge",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", type=Path, help="JSON Lines of debates with a human winner")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--model", help="provider:name (default: the configured model)")
    source.add_argument("--standin", action="store_true", help="a stand-in that marks at random")
    parser.add_argument("--shortest", type=positive, metavar="N", help="only the N shortest")
    parser.add_argument("--at-once", type=positive, default=4, metavar="N", help="default: 4")
    try:
        return asyncio.run(run(parser.parse_args()))
    except HearhearError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1


if __name__ == "__main__":
    sys.exit(main())
