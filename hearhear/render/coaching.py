"""A member's coaching, as a card."""

from collections.abc import Sequence

from hearhear.engine.debate import DebateState
from hearhear.engine.practice.coaching import Coaching, Point
from hearhear.i18n import N_, _
from hearhear.render.cards import Card
from hearhear.render.markdown import Link, linked, literal, one_line
from hearhear.render.names import (
    speech_name,
)

_FOLLOWED = {
    "yes": N_("✅ You followed it."),
    "partly": N_("🌓 You partly followed it."),
    "no": N_("❌ You did not follow it this time."),
    "no chance": N_("This round gave you no chance to use it."),
}


def coaching_card(debate: DebateState, coaching: Coaching, title: str, link: Link) -> Card:
    sources = {each.number: speech_name(each) for each in debate.speeches}

    def quoted(point: Point) -> str:
        number = point.quotation.speech
        source = linked(one_line(sources[number]), link(number))
        return f"“{_line(point.quotation.text)}” ({source})"

    def listed(heading: str, points: Sequence[Point]) -> str:
        lines = [f"- {quoted(each)} {_line(each.comment)}" for each in points]
        return "\n".join([heading, *lines]) if lines else ""

    earlier, rewrite = coaching.follow_up, coaching.rewrite
    sections = [
        listed(_("**What worked**"), coaching.worked),
        # Translators: Arguments that the member left unanswered.
        listed(_("**What was dropped**"), coaching.dropped),
    ]
    if earlier:
        advice = _("**Last time's advice:** {advice}", advice=_line(earlier.advice))
        followed = _(_FOLLOWED[earlier.followed])
        sections.insert(0, f"{advice}\n{followed} {_line(earlier.comment)}")
    if rewrite:
        sections.append(
            _(
                "**You said** {quotation}\n**Try:** {better}\n**Why:** {reason}",
                quotation=quoted(rewrite),
                better=_line(rewrite.better),
                reason=_line(rewrite.comment),
            )
        )
    sections.append(
        _(
            "**Next time:** {advice}\n**Drill:** {drill}",
            advice=_line(coaching.advice),
            drill=_line(coaching.drill),
        )
    )
    unfound = coaching.dropped_quotations
    dropped = _("Quotations dropped as not found")
    return Card.of(
        _("**Coaching:** {title}", title=title),
        *sections,
        footer=f"{dropped}: {unfound}" if unfound else "",
        id=debate.id,
    )


def _line(text: str) -> str:
    return literal(one_line(text))
