"""Speaker points: put on the format's own scale, and added up by team."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from hearhear.engine.state.log import Log
from hearhear.engine.state.plan import Plan, SpeakerScale

Marks = Mapping[str, float]
"""By seat."""


def seats_marked(plan: Plan, log: Log, scale: SpeakerScale) -> tuple[list[str], list[str]]:
    """The seats that are marked as speakers, and those that are marked for a reply."""
    given = {(e.seat, e.stage == scale.reply_stage) for e in log if e.kind == "speech" and e.side}
    ids = [seat.id for seat in plan.seats]
    return [id for id in ids if (id, False) in given], [id for id in ids if (id, True) in given]


def averaged(readings: Sequence[Marks], scale: SpeakerScale) -> dict[str, float]:
    """Each seat's mean, to the nearest mark that the format allows."""
    means = {seat: fmean(each[seat] for each in readings) for seat in readings[0]}
    return {
        seat: round(math.floor(round(mean / scale.step, 6) + 0.5) * scale.step, 2)
        for seat, mean in means.items()
    }


def team_points(
    plan: Plan, speakers: Marks, replies: Marks, scale: SpeakerScale
) -> dict[str, float]:
    """A team that is short of a speaker gets its own mean for that one, so that numbers do not
    decide. A team that gave no speech, or no reply, gets the lowest mark for it."""

    def by_side(marks: Marks) -> dict[str, list[float]]:
        sides = {seat: plan.seat(seat).side for seat in marks}
        return {s.id: [marks[seat] for seat in marks if sides[seat] == s.id] for s in plan.sides}

    teams, replied = by_side(speakers), by_side(replies)
    size, lowest_reply = max(map(len, teams.values())), scale.lowest / 2 if replies else 0
    return {
        side: round(
            size * fmean(marks or [scale.lowest]) + fmean(replied[side] or [lowest_reply]), 2
        )
        for side, marks in teams.items()
    }
