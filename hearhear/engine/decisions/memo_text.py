"""Writes a decision memo as Markdown, with each figure linked to its place or marked."""

import re
from collections.abc import Callable
from urllib.parse import quote

from hearhear.engine.state.memo import ESTIMATE, DecisionMemo, Figure
from hearhear.engine.state.plan import Plan
from hearhear.i18n import N_, _

ENGLISH = {
    "recommendation": N_("Recommendation"),
    "level": N_("Too close to call"),
    "close": N_("It is a close call."),
    "moderate": N_("Confidence is moderate."),
    "high": N_("Confidence is high."),
    "changes": N_("What changed"),
    "criterion": N_("Criterion"),
    "risks": N_("Risks"),
    # Translators: Stands between a risk and what would limit it.
    "containment": N_("To contain it"),
    "would_change": N_("What would change the answer"),
    "open_questions": N_("Open questions"),
    "context": N_("Figures from the context"),
    "note": N_("Figures from the notes"),
    "estimate": "marks an estimate, which is not in the team's material.",
}
"""In a language that has no catalogue, the analyst translates them."""


class MemoWriter:
    """`link` gives the address of a note, by its entry's number."""

    def __init__(
        self,
        plan: Plan,
        memo: DecisionMemo,
        link: Callable[[int], str | None] = lambda _number: None,
    ) -> None:
        self._plan, self._memo, self._link = plan, memo, link
        self._figures = {figure.text: figure for figure in memo.figures}
        self.words = {key: _(text) for key, text in ENGLISH.items()} | memo.headings

    def whole(self) -> str:
        memo, words = self._memo, self.words
        parts = [
            memo.changes and f"**{words['changes']}:** {self.marked(memo.changes)}",
            f"**{self.headline()}**\n{self.reason()}",
            self.table(),
            *(
                f"**{words[name]}**\n{items}"
                for name, items in (
                    ("risks", self.risks()),
                    ("would_change", self.bullets(memo.would_change)),
                    ("open_questions", self.bullets(memo.open_questions)),
                )
                if items
            ),
            self.key(),
        ]
        return "\n\n".join(filter(None, parts))

    def headline(self) -> str:
        heading = self.words["recommendation" if self._memo.recommendation else "level"]
        return f"{heading}: {' / '.join(map(self.option, self._memo.leaders))}"

    def confidence(self) -> str:
        return self.words[self._memo.confidence] if self._memo.recommendation else ""

    def reason(self, *, with_confidence: bool = True) -> str:
        return f"{self.confidence() * with_confidence} {self.marked(self._memo.reason)}".strip()

    def table(self) -> str:
        sides = [side.id for side in self._plan.sides]
        rows = [
            [
                self.marked(text).replace("|", r"\|")
                for text in (c.name, *map(c.findings.__getitem__, sides))
            ]
            for c in self._memo.criteria
        ]
        head = [[self.words["criterion"], *map(self.option, sides)], ["---"] * (len(sides) + 1)]
        return "\n".join(f"| {' | '.join(row)} |" for row in head + rows) if rows else ""

    def risks(self) -> str:
        contain = self.words["containment"]
        return self.bullets(tuple(f"{r.risk} {contain}: {r.containment}" for r in self._memo.risks))

    def bullets(self, texts: tuple[str, ...]) -> str:
        return "\n".join(f"- {self.marked(text)}" for text in texts)

    def key(self) -> str:
        """Explains the mark, and places the figures that have no address to link to."""
        figures, lines = self._memo.figures, []
        for place in ("context", "note"):
            unlinked = [f.text for f in figures if f.found_in == place and not self._address(f)]
            lines += [f"{self.words[place]}: {'; '.join(unlinked)}."] if unlinked else []
        if any(figure.found_in is None for figure in figures):
            own = self._memo.headings.get("estimate")
            ours = _(
                "{sign} marks an estimate, which is not in the team's material.", sign=ESTIMATE
            )
            lines.append(f"{ESTIMATE} {own}" if own else ours)
        return " ".join(lines)

    def option(self, side: str) -> str:
        return re.sub(r"[\\`*_~|\[\]<]", r"\\\g<0>", self._plan.side(side).label)

    def marked(self, text: str) -> str:
        from hearhear.engine.decisions.tracing import figures_in  # Slow to import.

        pieces, done = [], 0
        for found in figures_in(text):
            figure, shown = self._figures.get(found.text), text[found.start : found.end]
            if figure is None or figure.found_in is None:
                shown = ESTIMATE + found.text
            elif address := self._address(figure):
                shown = f"[{shown}]({quote(address, safe=':/?#@!$&+,;=%')})"
            pieces += [text[done : found.start], shown]
            done = found.end
        return "".join([*pieces, text[done:]])

    def _address(self, figure: Figure) -> str | None:
        return self._link(figure.note) if figure.note else figure.url
