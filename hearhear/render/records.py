"""A member's results: as a card, a chart of their marks, and a spreadsheet."""

from collections import Counter
from collections.abc import Sequence

from hearhear.engine.practice.results import Result
from hearhear.engine.results.scores import figure
from hearhear.i18n import _, number, pgettext
from hearhear.render.cards import Card, Section
from hearhear.render.chart import Line, drawable, line_chart, sparkline
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import File
from hearhear.render.names import (
    format_name,
)
from hearhear.render.spreadsheet import csv_file

_LISTED, _CHARTED = 5, 40


def totals(results: Sequence[Result]) -> dict[str, int]:
    outcomes = Counter(each.outcome for each in results)
    return {"won": outcomes["won"], "lost": outcomes["lost"], "tied": outcomes["tied"]}


def record_card(results: Sequence[Result], caveat: str, *, drawn: bool) -> Card:
    """`results` are oldest first. `drawn` puts the chart in, as text."""
    if not results:
        how = _("Start a debate with the option `play`, which takes pro or con.")
        return Card.of(_("**You have no results here yet.**"), how)
    counts = ", ".join(f"{_outcome(name)} {number(n)}" for name, n in totals(results).items() if n)
    trends = (
        f"{literal(format_name(format))} {sparkline(each.values())}"
        for format, each in _marks(results).items()
        if drawn and len(each) > 1
    )
    return Card.of(
        _("**Your record here:** {results}", results=counts),
        "\n".join(trends),
        *map(_listing, reversed(results[-_LISTED:])),
        footer=caveat,
    )


def _outcome(outcome: str) -> str:
    return {
        # Translators: How a debate ended for a member. It may stand before a count, as in "won 3".
        "won": pgettext("outcome", "won"),
        "lost": pgettext("outcome", "lost"),
        "tied": pgettext("outcome", "tied"),
    }[outcome]


def _difficulty(result: Result) -> str | None:
    return result.difficulty and pgettext("choice", result.difficulty)


def _listing(result: Result) -> Section:
    placed = _("Placed {rank} of {sides}", rank=result.rank, sides=result.sides)
    facts = (
        placed if result.sides > 2 else _outcome(result.outcome).capitalize(),
        f"{figure(result.mark.value)}/{result.mark.highest}" if result.mark else "",
        literal(format_name(result.format)),
        _difficulty(result),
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
    lines = [Line(one_line(drawable(format_name(name)), 20), each) for name, each in series.items()]
    title = _("Your marks: 0 is the bottom of the format's scale, 100 the top")
    return line_chart("marks.png", title, _("Debate, oldest first"), lines)


def spreadsheet(results: Sequence[Result]) -> File:
    rows = (
        (
            *(f"{each.at:%Y-%m-%d %H:%M}", each.name, each.member, each.debate_id, each.topic),
            *(
                format_name(each.format),
                _difficulty(each),
                each.side,
                _outcome(each.outcome),
                each.rank,
            ),
            *((each.mark.value, each.mark.lowest, each.mark.highest) if each.mark else [None] * 3),
        )
        for each in results
    )
    columns = (
        pgettext("column", "date (UTC)"),
        pgettext("column", "member"),
        pgettext("column", "member id"),
        pgettext("column", "debate"),
        pgettext("column", "topic"),
        pgettext("column", "format"),
        pgettext("column", "difficulty"),
        pgettext("column", "side"),
        pgettext("column", "outcome"),
        pgettext("column", "rank"),
        pgettext("column", "mark"),
        pgettext("column", "lowest mark"),
        pgettext("column", "highest mark"),
    )
    return csv_file("results.csv", [columns, *rows])
