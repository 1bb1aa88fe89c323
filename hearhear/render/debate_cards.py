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
from hearhear.render import ballot_text, decisions
from hearhear.render.cards import Card, Section, bar, side_colour
from hearhear.render.markdown import Link, counted, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage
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
    counts = {side.id: f" {votes.get(side.id, 0):,}" for side in plan.sides} if votes else {}
    return " · ".join(
        f"{emoji} {_label(plan.side(side))}{counts.get(side, '')}"
        for side, emoji in emoji_by_side(plan).items()
    )


def topic(debate: DebateState, ended: DebateState | None, starter: str) -> OutgoingMessage:
    """The debate's one message in the channel. `ended` is the debate as it last ended."""
    plan, votes = debate.plan, debate.votes
    asks = f"Where do you stand? React:\n{legend(plan, votes.before)}"
    if over := speeches_are_over(plan, debate.log):
        # The count would give away to those who have not read it how the debate went.
        voters = sum(votes.after.values())
        so_far = f" ({counted(voters, 'vote')} so far)" if voters else ""
        asks = f"Read it, then react{so_far}:\n{legend(plan)}"
    closed = is_vote_closed(debate, "after" if over else "before")
    hidden = ended and ended.verdict and not plan.options.spoilers
    shown = (plan.format, counted(plan.rounds, "round"), plan.options.style)
    card = Card.of(
        f"**{'Decision' if plan.decides else 'Debate'}:** {literal(one_line(plan.topic, _TOPIC))}",
        *_sides(debate),
        "\n".join(filter(None, [_result(ended) if ended else "", _state(debate)])),
        asks if plan.takes_reactions and not closed else "",
        footer=" · ".join([*filter(None, shown), f"by {one_line(starter, 40)}"]),
        id=debate.id,
    )
    reveal = Button("Show the result", "result", {"id": debate.id})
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
        return Card.of(title or "**The debate has ended.**", vote)
    result = ballot_text.short_ballot(debate, debate.verdict, link)
    sides = [side.id for side in debate.plan.sides]
    winner = debate.verdict.winner
    colour = side_colour(sides.index(winner)) if winner in sides else None
    return Card.of(
        title or result.headline,
        *(Section(text, colour) for text in (result.headline if title else "", *result.paragraphs)),
        vote,
        footer=result.points and f"Judge's points: {result.points}",
    )


def buttons(debate: DebateState) -> tuple[Button, ...]:
    if debate.plan.decides:
        return decisions.buttons(debate)
    this = {"id": debate.id}
    checked = any(entry.kind == "check" for entry in debate.log)
    return (
        *([Button("Full ballot", "ballot", this)] if debate.verdict else []),
        Button("Ask the judge" if debate.verdict else "Ask a question", "ask", this),
        *([Button("Checks", "checks", this)] if checked else []),
        *([Button("Coach me", "coach", this)] if any(s.member for s in debate.speeches) else []),
        Button("Rematch", "rematch", this),
        Button("Export", "export", this),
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
        return "**The debate has ended.**"
    if ended.plan.options.spoilers:
        return f"⚖️ {ballot_text.headline(ended)}"
    return "⚖️ **The vote is in.**" if ended.verdict.swing else "⚖️ **The judge has ruled.**"


def _state(debate: DebateState) -> str:
    plan, log = debate.plan, debate.log
    if debate.halt_reason is not None:
        return f"**{debate.status.capitalize()}.** {literal(one_line(debate.halt_reason, 200))}"
    steps, call = due(plan, log), awaited(plan, log)
    if not steps:
        return ""
    if call and is_invitation(debate, call):
        return f"⏳ Waiting for {name_of(debate, call.seat)} to accept"
    if speaking := next((step for step in steps if step.returns == "speech"), None):
        turn = f" · waiting for {name_of(debate, call.seat)}" if call else ""
        return f"🎤 **{_stage(plan, speaking)}**{turn}"
    kinds = {step.returns for step in steps}
    if kinds & {"seating", "lineup"}:
        return "🪑 **Seats are open:** take one in the thread"
    if kinds & {"floor", "questions"}:
        return "🙋 **The floor is open for questions**"
    if kinds & {"poll", "tally"}:
        return "🗳️ **The vote is open**"
    if kinds & {"ballot", "score"}:
        return "⚖️ **The judge is deciding**"
    return "⏳ The speakers are preparing"


def _stage(plan: Plan, step: Step) -> str:
    """Such as "Rebuttal, 2 of 4"."""
    speeches = (each for each in plan.steps if each.returns == "speech")
    stages = [list(run) for _, run in groupby(speeches, lambda each: (each.stage, each.round))]
    number = next(n for n, run in enumerate(stages, 1) if step.id in (each.id for each in run))
    name = literal(step.stage[:1].upper() + step.stage[1:])
    return f"{name}, {number} of {len(stages)}"


def vote_bars(debate: DebateState, *, takes_votes: bool = False) -> str:
    plan, votes = debate.plan, debate.votes
    if not plan.takes_reactions:
        return ""
    total, closed = sum(votes.after.values()), plan.decided_by == "swing" or not takes_votes
    lines = ["**Members' vote**" if closed else f"**Who convinced you?** React:\n{legend(plan)}"]
    for index, side in enumerate(plan.sides):
        count = votes.after.get(side.id, 0)
        if count or (total and len(plan.sides) == 2):
            lines.append(f"{bar(count / total, side_colour(index))} {_label(side)} {count:,}")
    lines += ["Nobody has voted."] * (closed and not total)
    return "\n".join([*lines, *ballot_text.vote_notes(debate)])


def _label(side: Side) -> str:
    return literal(one_line(side.label, _LABEL))
