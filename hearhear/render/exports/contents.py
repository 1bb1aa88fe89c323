"""Collects the content that the Markdown, HTML and text exports share."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from hearhear.engine.debate import DebateState
from hearhear.engine.results.scores import figure
from hearhear.engine.state.log import Ballot, Speech
from hearhear.engine.state.order import conclusions, running_order
from hearhear.i18n import ENGLISH, _, current_locale, ngettext
from hearhear.render import ballot_text, decisions
from hearhear.render.markdown import literal, one_line
from hearhear.render.names import (
    format_name,
    speaker_name,
    stage_name,
    status_name,
)
from hearhear.render.narration import narrate


@dataclass(frozen=True)
class Spoken:
    position: int
    """The speech's place among the speeches, from 1."""
    speech: Speech
    speaker: str
    side: str
    stage: str
    avatar: str
    verbatim: bool
    """A person wrote it, so it is not Markdown."""


@dataclass(frozen=True)
class Aside:
    """An entry that is neither a speech nor a ballot, such as a score."""

    at: datetime
    markdown: str


def facts(debate: DebateState) -> list[tuple[str, str]]:
    """The debate's details, as pairs of a name and one line of plain text.

    Outside English they are read back by their order, so that a catalogue may be corrected.
    """
    options, usage = debate.plan.options, debate.usage
    planned = [seat.model for seat in debate.plan.seats if not seat.human]
    models = dict.fromkeys(filter(None, [*planned, *(entry.model for entry in debate.log)]))
    temperature = options.temperature
    halted = debate.halt_reason and _(debate.halt_reason)
    english = current_locale() == ENGLISH
    calls = ngettext("{count} call", "{count} calls", usage.calls)
    tokens = ngettext("{count} token", "{count} tokens", usage.tokens)
    pairs = [
        (_("Debate"), f"hearhear {debate.id}" + ("" if english else f" · {language_tag()}")),
        (_("Format"), format_name(debate.plan.format)),
        (
            _("Status"),
            ": ".join(filter(None, [status_name(debate.status), halted])),
        ),
        (_("Started"), f"{timestamp(debate.created_at)} UTC"),
        # Translators: "none" stands for no models.
        (_("Models"), ", ".join(models) or _("none")),
        (
            _("Temperature"),
            _("the model's default") if temperature is None else figure(temperature),
        ),
        (_("Usage"), f"{calls}, {tokens}"),
        *(
            (f"Side {s.label}" if english else s.label, debate.shown_claim(s))
            for s in debate.plan.sides
        ),
    ]
    return [(one_line(name), one_line(value)) for name, value in pairs]


def language_tag() -> str:
    return current_locale().replace("_", "-")


def transcript(debate: DebateState) -> Iterator[Spoken | Aside]:
    labels = {side.id: side.label for side in debate.plan.sides}
    position = 0
    for entry in running_order(debate.plan, debate.log):
        if isinstance(entry, Speech):
            position += 1
            seat, side = debate.plan.seat(entry.seat), labels.get(entry.side or "") or _("no side")
            yield Spoken(
                position,
                entry,
                speaker_name(entry.speaker),
                side,
                stage_name(entry.stage),
                seat.persona.avatar,
                seat.human is not None,
            )
        elif not isinstance(entry, Ballot) and (text := narrate(debate, entry)):
            yield Aside(entry.at, text)


def decision(debate: DebateState) -> str:
    """Markdown: what people decided, latest first, and the latest memo. Empty for other debates."""
    if not debate.plan.decides:
        return ""
    recorded = (e for e in reversed(debate.log) if e.kind == "decision" or e.kind == "dissent")
    record = [f"{decisions.narrate(debate, each)} ({timestamp(each.at)} UTC)" for each in recorded]
    memos = [speech.text for speech in conclusions(debate.plan, debate.log)]
    return "\n\n".join(record + memos)


def ballot(debate: DebateState, *, linked: bool = True) -> str | None:
    """Markdown, whose quotations link to `#speech-<position>`."""
    if debate.verdict is None:
        return None
    return ballot_text.full(debate, anchors(debate).get if linked else lambda _number: None)


def questions(debate: DebateState, *, linked: bool = True) -> str:
    """Markdown: members' questions to the judge, each with its answer."""
    link = anchors(debate).get if linked else lambda _number: None
    return "\n\n".join(
        f"**{literal(one_line(each.name))}:** {literal(one_line(each.question))}\n\n"
        + ballot_text.answer_text(debate, each, link)
        for each in debate.answers
    )


def anchors(debate: DebateState) -> dict[int, str]:
    """Each speech's anchor, by its entry number."""
    return {speech.number: f"#speech-{n}" for n, speech in enumerate(debate.speeches, 1)}


def votes(debate: DebateState) -> list[tuple[str, str]]:
    # Translators: The members' vote before the debate, and after it.
    phases = {_("Before"): debate.votes.before, _("After"): debate.votes.after}
    sides, caveat = debate.plan.sides, " " + _("(incomplete)") if debate.votes.incomplete else ""
    return [
        (phase, one_line(", ".join(f"{s.label} {cast.get(s.id, 0)}" for s in sides)) + caveat)
        for phase, cast in phases.items()
        if any(cast.values())
    ]


def timestamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
