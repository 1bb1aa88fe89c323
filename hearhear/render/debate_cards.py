"""The cards of one debate: its topic in the channel, and its ballot with the members' vote."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from hearhear.engine.debate import DebateState
from hearhear.engine.state.casting import persona
from hearhear.engine.state.due import due
from hearhear.engine.state.human_turns import awaited
from hearhear.engine.state.log import Phase
from hearhear.engine.state.plan import Plan, Side, Step
from hearhear.engine.state.progress import speeches_are_over
from hearhear.i18n import _, ngettext, number, pgettext
from hearhear.render import ballot_text, decisions
from hearhear.render.cards import Card, Section, bar, side_colour
from hearhear.render.markdown import Link, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage
from hearhear.render.names import (
    format_name,
    stage_heading,
)
from hearhear.render.narration import is_invitation, name_of

_THUMBS = {"for": "👍", "against": "👎"}
_NUMBERS = (*(f"{digit}\ufe0f\u20e3" for digit in range(1, 10)), "🔟")
_SIDES_IN_FULL = 4
"""More sides than this share one section, without their claims."""
_LABEL, _TOPIC = 30, 600


def emoji_by_side(plan: Plan) -> dict[str, str]:
    """The reaction with which members vote for each side."""
    if not plan.takes_reactions:
        return {}
    if sorted(side.stance or "" for side in plan.sides) == sorted(_THUMBS):
        return {side.id: _THUMBS[side.stance or ""] for side in plan.sides}
    return dict(zip((side.id for side in plan.sides), _NUMBERS, strict=False))


def legend(plan: Plan, votes: Mapping[str, int] | None = None) -> str:
    """Each side's reaction, and its count once anyone has voted."""
    counts = {side.id: f" {number(votes.get(side.id, 0))}" for side in plan.sides} if votes else {}
    return " · ".join(
        f"{emoji} {_label(plan.side(side))}{counts.get(side, '')}"
        for side, emoji in emoji_by_side(plan).items()
    )


def topic(debate: DebateState, ended: DebateState | None, starter: str) -> OutgoingMessage:
    """The debate's one message in the channel. `ended` is the debate as it last ended."""
    plan, votes = debate.plan, debate.votes
    asks = _("Where do you stand? React:") + f"\n{legend(plan, votes.before)}"
    if over := speeches_are_over(plan, debate.log):
        # The count would give away to those who have not read it how the debate went.
        voters = sum(votes.after.values())
        so_far = ngettext(
            "Read it, then react ({count} vote so far):",
            "Read it, then react ({count} votes so far):",
            voters,
        )
        asks = (so_far if voters else _("Read it, then react:")) + f"\n{legend(plan)}"
    closed = is_vote_closed(debate, "after" if over else "before")
    hidden = ended and ended.verdict and not plan.options.spoilers
    shown = (
        format_name(plan.format),
        ngettext("{count} round", "{count} rounds", plan.rounds),
        plan.options.style and pgettext("style", plan.options.style),
        # Translators: Who started the debate.
        _("by {name}", name=one_line(starter, 40)),
    )
    text = literal(one_line(plan.topic, _TOPIC))
    card = Card.of(
        _("**Decision:** {topic}", topic=text)
        if plan.decides
        else _("**Debate:** {topic}", topic=text),
        *_sides(debate),
        "\n".join(filter(None, [_result(ended) if ended else "", _state(debate)])),
        asks if plan.takes_reactions and not closed else "",
        footer=" · ".join(filter(None, shown)),
        id=debate.id,
    )
    reveal = Button(pgettext("button", "Show the result"), "result", {"id": debate.id})
    return OutgoingMessage(card=card, buttons=(reveal,) if hidden else ())


def is_vote_closed(debate: DebateState, phase: Phase) -> bool:
    """Only a vote that decides the debate ever closes."""
    tallied = any(entry.kind == "tally" and entry.phase == phase for entry in debate.log)
    return tallied and debate.plan.decided_by == "swing"


def ballot(debate: DebateState, link: Link, title: str = "", *, takes_votes: bool = True) -> Card:
    """The result, or that there is none, beside the members' vote. `title` names the debate."""
    if debate.plan.decides:
        return decisions.card(debate, link, title)
    vote = vote_bars(debate, takes_votes=takes_votes)
    if debate.verdict is None:
        return Card.of(title or _("**The debate has ended.**"), vote)
    result = ballot_text.short_ballot(debate, debate.verdict, link)
    sides = [side.id for side in debate.plan.sides]
    winner = debate.verdict.winner
    colour = side_colour(sides.index(winner)) if winner in sides else None
    return Card.of(
        title or result.headline,
        *(Section(text, colour) for text in (result.headline if title else "", *result.paragraphs)),
        vote,
        footer=result.points and _("Judge's points: {points}", points=result.points),
    )


def buttons(debate: DebateState) -> tuple[Button, ...]:
    if debate.plan.decides:
        return decisions.buttons(debate)
    this = {"id": debate.id}
    checked = any(entry.kind == "check" for entry in debate.log)
    return (
        *([Button(pgettext("button", "Full ballot"), "ballot", this)] if debate.verdict else []),
        Button(
            pgettext("button", "Ask the judge")
            if debate.verdict
            else pgettext("button", "Ask a question"),
            "ask",
            this,
        ),
        *([Button(pgettext("button", "Checks"), "checks", this)] if checked else []),
        *(
            [Button(pgettext("button", "Coach me"), "coach", this)]
            if any(s.member for s in debate.speeches)
            else []
        ),
        Button(pgettext("button", "Rematch"), "rematch", this),
        Button(pgettext("button", "Export"), "export", this),
    )


def _sides(debate: DebateState) -> Iterator[Section]:
    plan, lines = debate.plan, []
    for side in plan.sides:
        seats = (seat.id for seat in plan.seats if seat.side == side.id)
        names = (persona(plan, debate.log, seat).name for seat in seats)
        speakers = one_line(", ".join(name for name in names if name != side.label), 60)
        lines.append(" · ".join(filter(None, [f"**{_label(side)}**", literal(speakers)])))
    if len(plan.sides) > _SIDES_IN_FULL:
        yield Section("\n".join(lines))
        return
    stated: set[str] = set()
    for index, (side, line) in enumerate(zip(plan.sides, lines, strict=True)):
        # A stock claim says nothing that the label does not.
        stock = not plan.title or side.claim == plan.prompts.get(f"sides/{side.stance}")
        claim = "" if stock or side.claim in stated else f"\n{literal(one_line(side.claim, 250))}"
        stated.add(side.claim)
        yield Section(line + claim, side_colour(index))


def _result(ended: DebateState) -> str:
    if ended.plan.decides:
        return decisions.outcome(ended)
    if ended.verdict is None:
        return _("**The debate has ended.**")
    if ended.plan.options.spoilers:
        return f"⚖️ {ballot_text.headline(ended)}"
    return _("⚖️ **The vote is in.**") if ended.verdict.swing else _("⚖️ **The judge has ruled.**")


def _state(debate: DebateState) -> str:
    plan, log = debate.plan, debate.log
    if debate.halt_reason is not None:
        halted = _("**Stopped.**") if debate.status == "stopped" else _("**Failed.**")
        return f"{halted} " + literal(one_line(_(debate.halt_reason), 200))
    steps, call = due(plan, log), awaited(plan, log)
    if not steps:
        return ""
    if call and is_invitation(debate, call):
        return _("⏳ Waiting for {name} to accept", name=name_of(debate, call.seat))
    if speaking := next((step for step in steps if step.returns == "speech"), None):
        turn = " · " + _("waiting for {name}", name=name_of(debate, call.seat)) if call else ""
        return f"🎤 **{_stage(plan, speaking)}**{turn}"
    kinds = {step.returns for step in steps}
    if kinds & {"seating", "lineup"}:
        return _("🪑 **Seats are open:** take one in the thread")
    if kinds & {"floor", "questions"}:
        return _("🙋 **The floor is open for questions**")
    if kinds & {"poll", "tally"}:
        return _("🗳️ **The vote is open**")
    if kinds & {"ballot", "score"}:
        return _("⚖️ **The judge is deciding**")
    return _("⏳ The speakers are preparing")


def _stage(plan: Plan, step: Step) -> str:
    """Such as "Rebuttal, 2 of 4"."""
    speeches = (each for each in plan.steps if each.returns == "speech")
    stages = [list(run) for _key, run in groupby(speeches, lambda each: (each.stage, each.round))]
    place = next(n for n, run in enumerate(stages, 1) if step.id in (each.id for each in run))
    name = literal(stage_heading(step.stage))
    return _("{stage}, {place} of {total}", stage=name, place=place, total=len(stages))


def vote_bars(debate: DebateState, *, takes_votes: bool = False) -> str:
    plan, votes = debate.plan, debate.votes
    if not plan.takes_reactions:
        return ""
    total, closed = sum(votes.after.values()), plan.decided_by == "swing" or not takes_votes
    lines = (
        [_("**Members' vote**")] if closed else [_("**Who convinced you?** React:"), legend(plan)]
    )
    for index, side in enumerate(plan.sides):
        count = votes.after.get(side.id, 0)
        if count or (total and len(plan.sides) == 2):
            lines.append(f"{bar(count / total, side_colour(index))} {_label(side)} {number(count)}")
    lines += [_("Nobody has voted.")] * (closed and not total)
    return "\n".join([*lines, *ballot_text.vote_notes(debate)])


def _label(side: Side) -> str:
    return literal(one_line(side.label, _LABEL))
