"""Writes a verdict in Markdown: a short form for chat, and the full ballot."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hearhear.engine.debate import AnsweredQuestion, DebateState
from hearhear.engine.judging.asking import Answer
from hearhear.engine.judging.quotations import quoted_spans, speech_quoted
from hearhear.engine.results.headings import WARNING, headings
from hearhear.engine.results.ranking import forfeits_cited
from hearhear.engine.results.scores import figure
from hearhear.engine.results.verdict import Verdict
from hearhear.engine.state.casting import persona
from hearhear.engine.state.log import Ballot, Clash, Forfeit, Quotation, Remark, TieBreak
from hearhear.engine.state.order import conclusions
from hearhear.engine.state.plan import TIE
from hearhear.i18n import ENGLISH, _, in_language, ngettext
from hearhear.render.markdown import Link, linked, literal, one_line
from hearhear.render.names import (
    speaker_name,
    speech_name,
)
from hearhear.render.narration import tally

_SHORT_REASON = 480


def headline(debate: DebateState) -> str:
    """The result on one line."""
    return _Writer(debate, lambda _number: None).headline(debate.verdict)


class ShortBallot(NamedTuple):
    """As much of a verdict as fits one phone screen."""

    headline: str
    paragraphs: list[str]
    points: str
    """Plain text."""


def short_ballot(debate: DebateState, verdict: Verdict, link: Link) -> ShortBallot:
    writer, plan = _Writer(debate, link), debate.plan
    ballot = verdict.leading_ballot if verdict.decided_by == "ballot" else None
    reason = writer.prose(one_line(writer.reason(ballot), _SHORT_REASON)) if ballot else ""
    clashes = _bullets(map(writer.clash_line, ballot.clashes if ballot else ()))
    how = writer.manner_of_win(verdict) + writer.swings(verdict)
    how += [writer.words["split"]] * (verdict.split and verdict.decided_by == "ballot")
    two = verdict.ranks if len(verdict.points) == 2 and not verdict.swing else ()
    return ShortBallot(
        " · ".join([f"⚖️ **{writer.winner(verdict.winner)}**", *how]),
        list(filter(None, [*writer.summary(verdict), reason, clashes])),
        ", ".join(f"{plan.side(side).label} {figure(verdict.points[side])}" for side in two),
    )


def vote_notes(debate: DebateState) -> list[str]:
    """What to say beside the members' vote: the vote before, and the swing."""
    sides, before, after = debate.plan.sides, debate.votes.before, debate.votes.after
    notes = (
        [_("Before the debate: {votes}", votes=tally(debate, before))]
        if any(before.values())
        else []
    )
    if debate.votes.incomplete:
        return [*notes, _("This count is incomplete: I could not read all the reactions.")]
    # A swing that decided the debate is in its result.
    if notes and any(after.values()) and not (debate.verdict and debate.verdict.swing):
        gains = {side.label: _share(after, side.id) - _share(before, side.id) for side in sides}
        side = max(gains, key=gains.__getitem__)
        points = round(gains[side])
        # Translators: Percentage points of the members' vote.
        swing = ngettext(
            "Swing: {count} point to {side}",
            "Swing: {count} points to {side}",
            points,
            side=literal(side),
        )
        notes.append(swing if points else _("No swing"))
    return notes


def _share(votes: Mapping[str, int], side: str) -> float:
    return 100 * votes.get(side, 0) / sum(votes.values())


def full(debate: DebateState, link: Link, *, workings: bool = True) -> str:
    """`workings` are the points in each reading, and the count of dropped quotations."""
    writer, verdict = _Writer(debate, link, workings=workings), debate.verdict
    if verdict is None:
        return writer.headline(None)
    earlier = (f"{writer.name(each.seat)}: {writer.result(each)}" for each in verdict.earlier)
    return _paragraphs(
        f"⚖️ {writer.headline(verdict)}",
        _reasons(writer, verdict),
        _section(writer.words["earlier"], earlier),
    )


def parts(debate: DebateState, verdict: Verdict, link: Link) -> tuple[str, str, str]:
    """For the web page: the winner, the points, and the rest with quotations as link titles."""
    writer = _Writer(debate, link, titled_links=True)
    figures = " · ".join(writer.figures(verdict))
    return writer.winner(verdict.winner), figures, _reasons(writer, verdict)


def _reasons(writer: "_Writer", verdict: Verdict) -> str:
    alone = len(verdict.ballots) == 1 and not verdict.abstentions and verdict.decided_by == "ballot"
    parts = writer.summary(verdict)
    for ballot in verdict.ballots:
        parts += [
            "" if alone else writer.judge_line(ballot, verdict),
            *writer.ballot(ballot, alone=alone),
        ]
    parts += [
        f"{writer.words['abstained']}: {writer.name(each.seat)}. {writer.line(each.reason)}"
        for each in verdict.abstentions
    ]
    return _paragraphs(*parts)


def answer_text(debate: DebateState, answer: Answer | AnsweredQuestion, link: Link) -> str:
    writer = _Writer(debate, link, headings(None))
    return _paragraphs(
        writer.prose(answer.text),
        " · ".join(writer.speech(number) for number in answer.speeches),
        writer.dropped(answer.dropped_quotations),
    )


class _Writer:
    """Writes the parts of a ballot, and escapes all text from members and models."""

    def __init__(
        self,
        debate: DebateState,
        link: Link,
        words: Mapping[str, str] | None = None,
        *,
        titled_links: bool = False,
        workings: bool = True,
    ) -> None:
        self._titled_links, self._workings = titled_links, workings
        self._first_layout = debate.plan.version == 1
        self._debate, self._link, self._speeches = debate, link, debate.speeches
        ballots = [entry for entry in debate.log if isinstance(entry, Ballot) and entry.headings]
        words = words or headings(ballots[0] if ballots else None)
        self.words = {key: self.line(text) for key, text in words.items()}

    def headline(self, verdict: Verdict | None) -> str:
        if verdict is None:
            return _("There is no verdict.")
        return " · ".join([f"**{self.winner(verdict.winner)}**", *self.figures(verdict)])

    def figures(self, verdict: Verdict) -> list[str]:
        parts = [] if self._first_layout else self.manner_of_win(verdict)
        if verdict.decided_by == "swing":
            return parts + self.swings(verdict)
        if len(verdict.points) == 2:
            parts.append(self._points({side: verdict.points[side] for side in verdict.ranks}))
        if verdict.margin and self._first_layout:
            parts.append(f"{self.words['margin']} {figure(verdict.margin)}")
        if verdict.split and verdict.decided_by == "ballot":
            parts.append(self.words["split"])
        return parts

    def manner_of_win(self, verdict: Verdict) -> list[str]:
        if verdict.decided_by == "overruling":
            return [_("By a manager's ruling")]
        forfeits = [
            f"{self.words[entry.cause]}: {self.name(entry.seat)}"
            for entry in self._debate.log
            if isinstance(entry, Forfeit)
        ]
        return forfeits or ([self.words[verdict.strength]] if verdict.strength else [])

    def swings(self, verdict: Verdict) -> list[str]:
        if verdict.decided_by != "swing":
            return []
        gains = ((side, verdict.swing[side]) for side in verdict.ranks)
        swings = (f"{self._side(side)} {'+' * (by >= 0)}{figure(by)}" for side, by in gains)
        return [f"{self.words['swing']}: {', '.join(swings)}"]

    def clash_line(self, clash: Clash) -> str:
        """Who took it, with a link to the speech that took it."""
        sides = {speech.number: speech.side for speech in self._speeches}
        cited = sorted(
            (each.speech for each in clash.quotations), key=lambda n: sides.get(n) != clash.winner
        )
        source = f" ({self.speech(cited[0])})" if cited else ""
        return f"{literal(one_line(clash.issue, 90))} → **{self._side(clash.winner)}**{source}"

    def summary(self, verdict: Verdict) -> list[str]:
        facts = []
        if verdict.decided_by == "overruling":
            facts.append(
                _("The manager's reason: {reason}", reason=self.line(verdict.justification))
            )
        if verdict.earlier:
            facts.append(self._revision(verdict))
        if len(verdict.points) > 2 and verdict.decided_by != "swing":
            places = (
                f"{rank}\\. {self._side(side)} ({figure(verdict.points[side])})"
                for side, rank in verdict.ranks.items()
            )
            facts.append(f"{self.words['ranking']}: {' · '.join(places)}")
        if verdict.decided_by != "ballot" or len(verdict.ballots) + len(verdict.abstentions) > 1:
            facts += self._panel(verdict)
        elif verdict.ballots[0].speakers:
            facts.append(self._speaker_points(verdict.ballots[0]))
        facts += map(self._tie_break, verdict.tie_breaks)
        facts += [
            f"{self.words[entry.cause]}: {self.name(entry.seat)}. {self.line(entry.reason)}"
            for entry in self._debate.log
            if isinstance(entry, Forfeit)
        ]
        if verdict.decided_by == "scores":
            summings_up = conclusions(self._debate.plan, self._debate.log)
            facts += [
                self.speech(speech.number) for speech in summings_up if self._link(speech.number)
            ]
        warning = "⚠️ " + _(WARNING) if verdict.demonstration else ""
        return [warning, _bullets(facts)]

    def _speaker_points(self, ballot: Ballot) -> str:
        marks = [f"{self.name(seat)} {figure(mark)}" for seat, mark in ballot.speakers.items()]
        marks += [
            f"{self.name(seat)} ({self.words['reply']}) {figure(mark)}"
            for seat, mark in ballot.replies.items()
        ]
        return f"{self.words['speakers']}: {' · '.join(marks)}"

    def _tie_break(self, settled: TieBreak) -> str:
        level = f"{self.words['level']}: {', '.join(map(self._side, settled.sides))}"
        return f"{level}. {self.words[f'by_{settled.by}']}: {self._side(settled.winner)}."

    def _revision(self, verdict: Verdict) -> str:
        """Says whether the note changed the winner, where one judge's ballot decides that."""
        last = verdict.earlier[-1]
        alone = sum(each.ruling == last.ruling for each in verdict.earlier) == 1
        if not alone or verdict.decided_by != "ballot" or last.winner == verdict.winner:
            return self.words["revised"]
        return f"{self.words['revised']}: {self._side(last.winner)} → {self._side(verdict.winner)}"

    def _panel(self, verdict: Verdict) -> list[str]:
        lines = []
        for ballot in verdict.ballots:
            dissent = f" · {self.words['dissent']}" if self._dissents(ballot, verdict) else ""
            lines.append(f"{self.name(ballot.seat)}: {self.result(ballot)}{dissent}")
        absent = (
            f"{self.name(each.seat)}: {self.words['abstained']}" for each in verdict.abstentions
        )
        return [*lines, *absent]

    @staticmethod
    def _dissents(ballot: Ballot, verdict: Verdict) -> bool:
        """A deadlocked panel has no majority to dissent from."""
        return verdict.leading_ballot is not None and ballot in verdict.dissent

    def judge_line(self, ballot: Ballot, verdict: Verdict) -> str:
        role = self.words["dissent" if self._dissents(ballot, verdict) else "judge"]
        model = f" ({self.line(ballot.model)})" if ballot.model else ""
        return f"**{role}: {self.name(ballot.seat)}**{model} · {self.result(ballot)}"

    def result(self, ballot: Ballot) -> str:
        split = f" · {self.words['split']}" if ballot.split else ""
        return f"{self._side(ballot.winner)} ({self._points(ballot.points)}){split}"

    def ballot(self, ballot: Ballot, *, alone: bool) -> list[str]:
        """The summary has the speaker points and tie-breaks of a judge who sat `alone`."""
        plan, words = self._debate.plan, self.words
        most = plan.rubric.highest * len(ballot.readings)
        clashes = (
            f"**{self.line(clash.issue)}** → {self._side(clash.winner)}. {self.prose(clash.why)}"
            + "".join(f"\n  - {self._quotation(each)}" for each in clash.quotations)
            for clash in ballot.clashes
        )
        marks = (
            f"{self._side(side)} {figure(ballot.points[side])}: "
            + ", ".join(
                f"{words.get(name) or name.replace('-', ' ').capitalize()} {mark}/{most}"
                for name, mark in given.items()
            )
            for side, given in ballot.criteria.items()
        )
        own = [self._speaker_points(ballot)] * bool(ballot.speakers)
        own = [] if alone else [*own, *map(self._tie_break, ballot.tie_breaks)]
        readings = f"{words['readings']}: {' / '.join(map(self._points, ballot.readings))}"
        advice = (
            f"{self.name(seat)}: {self.prose(text)}"
            for seat, text in ballot.advice.items()
            if self._first_layout or plan.seat(seat).human
        )
        return [
            self.prose(self.reason(ballot)),
            _section(words["clashes"], clashes),
            _section(words["unanswered"], map(self._remark, ballot.unanswered)),
            _section(words["fallacies"], map(self._remark, ballot.fallacies)),
            _section(
                words["points"],
                [*marks, *own, *([readings] if ballot.readings and self._workings else [])],
            ),
            _section(words["advice"], advice),
            self.dropped(ballot.dropped_quotations),
        ]

    def reason(self, ballot: Ballot) -> str:
        """The justification, without the forfeits that the summary already lists."""
        if ballot.demonstration and not (ballot.criteria or ballot.speakers):
            return ""
        plan, reason = self._debate.plan, ballot.justification
        if not any(isinstance(entry, Forfeit) for entry in self._debate.log):
            return reason
        # They are in English if the ballot is older than its language's catalogue.
        for language in (plan.audience_language, ENGLISH):
            with in_language(language):
                reason = reason.removeprefix(
                    forfeits_cited(plan, self._debate.log, headings(ballot))
                )
        return reason

    def dropped(self, count: int) -> str:
        return f"*{self.words['dropped']}: {count}*" if count and self._workings else ""

    def prose(self, text: str) -> str:
        """On one line, with each quotation followed by the speech that it is from."""
        text, pieces, done = one_line(text), [], 0
        for _start, end, words in quoted_spans(text):
            if speech := speech_quoted(words, self._speeches):
                pieces += [literal(text[done:end]), f" ({self.speech(speech.number, words)})"]
                done = end
        return "".join([*pieces, literal(text[done:])])

    def speech(self, number: int, quoted: str = "") -> str:
        said = (speech_name(each) for each in self._speeches if each.number == number)
        title = one_line(quoted) if self._titled_links else ""
        return linked(one_line(next(said, f"#{number}")), self._link(number), title)

    def name(self, seat: str) -> str:
        return self.line(speaker_name(persona(self._debate.plan, self._debate.log, seat).name))

    @staticmethod
    def line(text: str) -> str:
        return literal(one_line(text))

    def winner(self, side: str) -> str:
        return self.words["tie"] if side == TIE else f"{self.words['winner']}: {self._side(side)}"

    def _side(self, side: str) -> str:
        return self.words["tie"] if side == TIE else self.line(self._debate.plan.side(side).label)

    def _points(self, points: Mapping[str, float]) -> str:
        return ", ".join(f"{self._side(side)} {figure(value)}" for side, value in points.items())

    def _quotation(self, quotation: Quotation) -> str:
        return f"“{self.line(quotation.text)}” ({self.speech(quotation.speech, quotation.text)})"

    def _remark(self, remark: Remark) -> str:
        quotation = f"\n  - {self._quotation(remark.quotation)}" if remark.quotation else ""
        return f"{self._side(remark.side)}: {self.prose(remark.text)}{quotation}"


def _section(title: str, items: Iterable[str]) -> str:
    listed = _bullets(items)
    return f"**{title}**\n{listed}" if listed else ""


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
