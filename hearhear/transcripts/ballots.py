"""Fits a transcript to the format by whose ballot it is judged."""

from dataclasses import replace
from functools import partial

from hearhear.engine.errors import InputError
from hearhear.engine.formats.schema import Format
from hearhear.i18n import N_, _, pgettext
from hearhear.transcripts.transcript import CON, PRO, Transcript

_WRONG_NUMBER = {
    "for": N_(
        "The {format} format has {seats} speakers for the topic, and the transcript "
        "has {speakers}. Check its names, or choose another format."
    ),
    "against": N_(
        "The {format} format has {seats} speakers against the topic, and the "
        "transcript has {speakers}. Check its names, or choose another format."
    ),
}


def fitted(transcript: Transcript, format: Format) -> Transcript:
    if format.sides_from or not any(step.returns == "ballot" for step in format.steps):
        raise InputError(
            _(
                "The {format} format has no ballot to judge a transcript by. Choose one such "
                "as standard or public-forum.",
                format=pgettext("format", format.name),
            ),
            "format",
        )
    if not transcript.sides and {side.id for side in format.fixed_sides} != {PRO, CON}:
        transcript = _in_teams(transcript, format)
    reply = format.speaker_points.reply_stage if format.speaker_points else ""
    return _with_replies(transcript, reply) if reply else transcript


def _in_teams(transcript: Transcript, format: Format) -> Transcript:
    """A file says only who is for and against, so a bench's speakers take its seats in order."""
    stances = {side.id: side.stance for side in format.fixed_sides}
    teams: dict[str, str] = {}
    for bench, stance in ((PRO, "for"), (CON, "against")):
        seats = [seat.side for seat in format.seats if seat.side and stances[seat.side] == stance]
        speakers = dict.fromkeys(s.speaker for s in transcript.speeches if s.side == bench)
        if len(speakers) != len(seats):
            raise InputError(
                _(
                    _WRONG_NUMBER[stance],
                    format=pgettext("format", format.name),
                    seats=len(seats),
                    speakers=len(speakers),
                ),
                "format",
            )
        teams |= dict(zip(sorted(speakers, key=partial(_turn, transcript)), seats, strict=True))
    speeches = (replace(s, side=teams.get(s.speaker, s.side)) for s in transcript.speeches)
    return replace(transcript, speeches=tuple(speeches))


def _turn(transcript: Transcript, speaker: str) -> int:
    """Where their longest speech stands, since a point of information may come before it."""
    own = {n: len(s.text) for n, s in enumerate(transcript.speeches) if s.speaker == speaker}
    return max(own, key=own.__getitem__)


def _with_replies(transcript: Transcript, stage: str) -> Transcript:
    """The last two speeches are the replies, if each side ends with one who has spoken before."""
    speeches = list(transcript.speeches)
    argued = [n for n, said in enumerate(speeches) if said.side]
    last, spoke = argued[-2:], {speeches[n].speaker for n in argued[:-2]}
    if len({speeches[n].side for n in last if speeches[n].speaker in spoke}) == 2:
        for n in last:
            speeches[n] = replace(speeches[n], stage=stage)
    return replace(transcript, speeches=tuple(speeches))
