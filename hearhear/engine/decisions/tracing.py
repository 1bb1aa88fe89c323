"""Looks for each figure of a memo in what people gave. What only a model said does not count."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from hearhear.engine.decisions.quantities import Quantity, quantities
from hearhear.engine.state.log import Log
from hearhear.engine.state.memo import ESTIMATE, Figure
from hearhear.engine.state.options import Options


def figures_in(text: str) -> Iterator[Quantity]:
    """A number in words is a figure only with a unit: "three weeks", but not "two options"."""
    return (each for each in quantities(text) if each.unit or not each.spelled)


class Tracer:
    def __init__(self, options: Options, log: Log = ()) -> None:
        self._given: defaultdict[Decimal | str, list[tuple[Quantity, Figure]]] = defaultdict(list)
        for text, place in _material(options, log):
            for quantity in quantities(text):
                for value in quantity.values if text[quantity.start] != ESTIMATE else ():
                    self._given[value].append((quantity, place))

    def trace(self, figure: Quantity) -> Figure:
        """The number must be there with the same unit. Both ends of a range must stand together."""
        for given, place in self._given[figure.values[0]]:
            if figure.agrees_with(given) and set(figure.values) <= set(given.values):
                return place.model_copy(update={"text": figure.text})
        return Figure(text=figure.text)

    def marked(self, text: str) -> str:
        """With each figure that is not found marked as an estimate, which it then stays."""
        for figure in reversed(list(figures_in(text))):
            if self.trace(figure).found_in is None:
                text = text[: figure.start] + ESTIMATE + figure.text + text[figure.end :]
        return text


def _material(options: Options, log: Log) -> Iterator[tuple[str, Figure]]:
    """Each text with its place. Those that can be linked to come first."""
    for excerpt in options.excerpts:
        yield excerpt.text, Figure(text="", found_in="thread", url=excerpt.url)
    for entry in log:
        if entry.kind == "note":
            yield entry.text, Figure(text="", found_in="note", note=entry.number)
    for text in (options.context, options.topic, *options.seats):
        yield text, Figure(text="", found_in="context")
    for entry in log:
        for source in entry.sources if entry.kind == "evidence" else ():
            place = Figure(text="", found_in="source", url=source.url)
            yield f"{source.title}\n{source.snippet}", place
