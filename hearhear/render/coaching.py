"""A member's coaching, as a card."""

from collections.abc import Sequence

from hearhear.engine.debate import DebateState
from hearhear.engine.practice.coaching import Coaching, Point
from hearhear.render.cards import Card
from hearhear.render.markdown import Link, linked, literal, one_line

_FOLLOWED = {
    "yes": "✅ You followed it.",
    "partly": "🌓 You partly followed it.",
    "no": "❌ You did not follow it this time.",
    "no chance": "This round gave you no chance to use it.",
}


def coaching_card(debate: DebateState, coaching: Coaching, title: str, link: Link) -> Card:
    sources = {each.number: f"{each.speaker}, {each.stage}" for each in debate.speeches}

    def quoted(point: Point) -> str:
        number = point.quotation.speech
        source = linked(one_line(sources[number]), link(number))
        return f"“{_line(point.quotation.text)}” ({source})"

    def listed(heading: str, points: Sequence[Point]) -> str:
        lines = [f"- {quoted(each)} {_line(each.comment)}" for each in points]
        return "\n".join([heading, *lines]) if lines else ""

    earlier, rewrite = coaching.follow_up, coaching.rewrite
    sections = [
        listed("**What worked**", coaching.worked),
        listed("**What was dropped**", coaching.dropped),
    ]
    if earlier:
        followed = f"{_FOLLOWED[earlier.followed]} {_line(earlier.comment)}"
        sections.insert(0, f"**Last time's advice:** {_line(earlier.advice)}\n{followed}")
    if rewrite:
        better = f"**Try:** {_line(rewrite.better)}\n**Why:** {_line(rewrite.comment)}"
        sections.append(f"**You said** {quoted(rewrite)}\n{better}")
    sections.append(f"**Next time:** {_line(coaching.advice)}\n**Drill:** {_line(coaching.drill)}")
    unfound = coaching.dropped_quotations
    return Card.of(
        f"**Coaching:** {title}",
        *sections,
        footer=f"Quotations dropped as not found: {unfound}" if unfound else "",
        id=debate.id,
    )


def _line(text: str) -> str:
    return literal(one_line(text))
