"""A member's results: as a card, a chart of their marks, and a spreadsheet."""

from collections import Counter
from collections.abc import Sequence

from hearhear.engine.practice.results import Result
from hearhear.render.cards import Card, Section
from hearhear.render.chart import Line, line_chart, sparkline
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import File
from hearhear.render.spreadsheet import csv_file

_LISTED, _CHARTED = 5, 40
_COLUMNS = (
    "date (UTC)", "member", "member id", "debate", "topic", "format", "difficulty", "side",
    "outcome", "rank", "mark", "lowest mark", "highest mark",
)  # fmt: skip


def totals(results: Sequence[Result]) -> dict[str, int]:
    outcomes = Counter(each.outcome for each in results)
    return {"won": outcomes["won"], "lost": outcomes["lost"], "tied": outcomes["tied"]}


def record_card(results: Sequence[Result], caveat: str, *, drawn: bool) -> Card:
    """`results` are oldest first. `drawn` puts the chart in, as text."""
    if not results:
        how = "Start a debate with the option `play`, which takes pro or con."
        return Card.of("**You have no results here yet.**", how)
    counts = (f"{outcome} {count}" for outcome, count in totals(results).items() if count)
    trends = (
        f"{literal(format)} {sparkline(each.values())}"
        for format, each in _marks(results).items()
        if drawn and len(each) > 1
    )
    return Card.of(
        f"**Your record here:** {', '.join(counts)}",
        "\n".join(trends),
        *map(_listing, reversed(results[-_LISTED:])),
        footer=caveat,
    )


def _listing(result: Result) -> Section:
    placed = f"Placed {result.rank} of {result.sides}"
    facts = (
        placed if result.sides > 2 else result.outcome.capitalize(),
        f"{result.mark.value:g}/{result.mark.highest}" if result.mark else "",
        literal(result.format),
        result.difficulty,
        f"`{result.debate_id}`",
    )
    topic = literal(one_line(result.topic, 80))
    return Section(f"**{topic}**\n{' · '.join(filter(None, facts))} ·", time=result.at)


def _marks(results: Sequence[Result]) -> dict[str, dict[int, float]]:
    """By format, since their scales differ, and then by place among the latest marked debates."""
    marked = [(each.format, each.mark.percent) for each in results if each.mark][-_CHARTED:]
    series: dict[str, dict[int, float]] = {}
    for place, (format, percent) in enumerate(marked):
        series.setdefault(format, {})[place] = percent
    return series


def marks_chart(results: Sequence[Result]) -> File | None:
    """None until there are two marks to compare."""
    series = _marks(results)
    if sum(map(len, series.values())) < 2:
        return None
    lines = [
        Line(one_line(name, 20) if name.isascii() else "", each) for name, each in series.items()
    ]
    title = "Your marks: 0 is the bottom of the format's scale, 100 the top"
    return line_chart("marks.png", title, "Debate, oldest first", lines)


def spreadsheet(results: Sequence[Result]) -> File:
    rows = (
        (
            *(f"{each.at:%Y-%m-%d %H:%M}", each.name, each.member, each.debate_id, each.topic),
            *(each.format, each.difficulty, each.side, each.outcome, each.rank),
            *((each.mark.value, each.mark.lowest, each.mark.highest) if each.mark else [None] * 3),
        )
        for each in results
    )
    return csv_file("results.csv", [_COLUMNS, *rows])
