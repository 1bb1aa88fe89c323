"""What members see of a schedule and its suggestions."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice

from hearhear.bot.scheduling.attendance import MOST_UNATTENDED
from hearhear.bot.scheduling.schedules import Schedule
from hearhear.bot.scheduling.suggestions import Suggestion
from hearhear.render.cards import Card, Section
from hearhear.render.markdown import error_text, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage

SUGGEST = Button("Suggest a topic", "suggest")
ALL_TOPICS = Button("All topics", "topics")
PAUSE, RESUME, CLEAR = (
    Button(action.capitalize(), "schedule", {"action": action})
    for action in ("pause", "resume", "clear")
)
_TIMES_SHOWN = 3


def schedule_card(title: str, schedule: Schedule, ranked: Sequence[Suggestion]) -> Card:
    settings, timetable = schedule.settings, schedule.settings.timetable
    details = [f"When: {timetable.description} ({literal(timetable.zone)})"]
    if settings.format:
        details.append(f"Format: {literal(settings.format)}")
    if settings.theme:
        details.append(f"Theme: {literal(settings.theme)}")
    if settings.notify:
        details.append(f"Notifies: {literal(settings.notify.name)}")
    if ranked:
        details.append(f"Next topic: {literal(ranked[0].topic)}")
    else:
        details.append("Next topic: the model's choice, unless someone suggests one")
    times: list[float] = []
    if schedule.due_at is not None:
        times = [schedule.due_at, *islice(timetable.times_after(schedule.due_at), _TIMES_SHOWN - 1)]
    labels = ("Next:", "Then:", "Then:")
    upcoming = (Section(label, time=_at(time)) for label, time in zip(labels, times, strict=False))
    pings_a_role = settings.notify and schedule.scope.platform == "discord"
    footer = "Discord pings a role only if anyone may @mention it." if pings_a_role else ""
    return Card.of(title, "\n".join(details), *upcoming, footer=footer)


def topics_card(title: str, ranked: Sequence[Suggestion], member: str) -> Card:
    lines = (
        f"{rank}. {literal(one_line(each.topic, 150))} · 👍 {len(each.backers)}"
        + " ✓" * (member in each.backers)
        for rank, each in enumerate(ranked, 1)
    )
    if not ranked:
        return Card.of(title, "No topic is waiting, so the model will choose the next one.")
    return Card.of(
        title, "\n".join(lines), footer="The first is debated next. ✓ marks those that you back."
    )


def deserted() -> OutgoingMessage:
    return OutgoingMessage(
        f"⏸️ **The schedule is paused.** Nobody has responded to it {MOST_UNATTENDED} times in a "
        "row, and each debate costs tokens. A manager can resume it.",
        buttons=(RESUME,),
    )


def skipped(reason: str, following: float | None) -> OutgoingMessage:
    """As text, which a channel that allows no cards takes too."""
    following_time = Section("Next:", time=_at(following)) if following else ""
    title = "**The scheduled debate was skipped.**"
    return OutgoingMessage(Card.of(title, error_text(reason), following_time).text)


def _at(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)
