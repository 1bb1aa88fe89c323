"""Debates that were held elsewhere, read from a file and made ready for the judge."""

from hearhear.bot.transcripts.files import read_transcripts
from hearhear.bot.transcripts.planning import plan_judging
from hearhear.bot.transcripts.sides import SidesUnclear
from hearhear.bot.transcripts.transcript import Transcript

__all__ = ["SidesUnclear", "Transcript", "plan_judging", "read_transcripts"]
