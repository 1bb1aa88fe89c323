"""What members see of a schedule and its suggestions."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Literal

from hearhear.bot.scheduling.attendance import MOST_UNATTENDED
from hearhear.bot.scheduling.schedules import Schedule
from hearhear.bot.scheduling.suggestions import Suggestion
from hearhear.i18n import _, pgettext
from hearhear.render.cards import Card, Section
from hearhear.render.markdown import error_text, literal, one_line
from hearhear.render.messages import Button, OutgoingMessage
from hearhear.render.names import format_name

_TIMES_SHOWN = 3


def suggest_button() -> Button:
    return Button(pgettext("button", "Suggest a topic"), "suggest")


def topics_button() -> Button:
    return Button(pgettext("button", "All topics"), "topics")


def action_button(action: Literal["pause", "resume", "clear"]) -> Button:
    labels = {
        "pause": pgettext("button", "Pause"),
        "resume": pgettext("button", "Resume"),
        # Translators: Deletes a channel's schedule.
        "clear": pgettext("button", "Clear"),
    }
    return Button(labels[action], "schedule", {"action": action})


def schedule_card(title: str, schedule: Schedule, ranked: Sequence[Suggestion]) -> Card:
    settings, timetable = schedule.settings, schedule.settings.timetable
    details = [
        _("When: {times} ({zone})", times=timetable.description, zone=literal(timetable.zone))
    ]
    if settings.format:
        details.append(_("Format: {format}", format=literal(format_name(settings.format))))
    if settings.theme:
        details.append(_("Theme: {theme}", theme=literal(settings.theme)))
    if settings.notify:
        details.append(_("Notifies: {group}", group=literal(settings.notify.name)))
    if ranked:
        details.append(_("Next topic: {topic}", topic=literal(ranked[0].topic)))
    else:
        details.append(_("Next topic: the model's choice, unless someone suggests one"))
    times: list[float] = []
    if schedule.due_at is not None:
        times = [schedule.due_at, *islice(timetable.times_after(schedule.due_at), _TIMES_SHOWN - 1)]
    # Translators: Each stands before the date and time of a debate.
    labels = (_("Next:"), _("Then:"), _("Then:"))
    upcoming = (Section(label, time=_at(time)) for label, time in zip(labels, times, strict=False))
    pings_a_role = settings.notify and schedule.scope.platform == "discord"
    footer = _("Discord pings a role only if anyone may @mention it.") if pings_a_role else ""
    return Card.of(title, "\n".join(details), *upcoming, footer=footer)


def topics_card(title: str, ranked: Sequence[Suggestion], member: str) -> Card:
    lines = (
        f"{rank}. {literal(one_line(each.topic, 150))} · 👍 {len(each.backers)}"
        + " ✓" * (member in each.backers)
        for rank, each in enumerate(ranked, 1)
    )
    if not ranked:
        return Card.of(title, _("No topic is waiting, so the model will choose the next one."))
    return Card.of(
        title, "\n".join(lines), footer=_("The first is debated next. ✓ marks those that you back.")
    )


def deserted() -> OutgoingMessage:
    return OutgoingMessage(
        _(
            "⏸️ **The schedule is paused.** Nobody has responded to it {count} times in a row, "
            "and each debate costs tokens. A manager can resume it.",
            count=MOST_UNATTENDED,
        ),
        buttons=(action_button("resume"),),
    )


def skipped(reason: str, following: float | None) -> OutgoingMessage:
    """As text, which a channel that allows no cards takes too."""
    following_time = Section(_("Next:"), time=_at(following)) if following else ""
    title = _("**The scheduled debate was skipped.**")
    return OutgoingMessage(Card.of(title, error_text(reason), following_time).text)


def _at(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)
