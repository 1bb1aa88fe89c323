"""A measurement beside its baseline and its target."""

from dataclasses import dataclass

HEADING = "| Measure | hearhear | Beside | Result | Target | Holds |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    """With neither `at_most` nor `at_least`, it is there only to explain its neighbours."""

    name: str
    ours: str
    beside: str
    result: float
    at_most: float | None = None
    at_least: float | None = None
    shown_as: str = "{:.2f} times"

    @property
    def missed(self):
        too_high = self.at_most is not None and self.result > self.at_most
        return too_high or (self.at_least is not None and self.result < self.at_least)

    def __str__(self):
        bounds = {"at most": self.at_most, "at least": self.at_least}
        target = " ".join(
            f"{word} {self.shown_as.format(bound)}"
            for word, bound in bounds.items()
            if bound is not None
        )
        holds = target and ("NO" if self.missed else "yes")
        result = self.shown_as.format(self.result)
        return f"| {' | '.join((self.name, self.ours, self.beside, result, target, holds))} |"


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def slowdown(name, seconds, baseline, beside, at_most=None):
    """`beside` says what took `baseline` seconds."""
    beside = f"{beside}: {duration(baseline)}"
    return Figure(name, duration(seconds), beside, seconds / baseline, at_most)
