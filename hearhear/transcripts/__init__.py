"""Reads the files that people give: debates to judge, and documents to use as context."""

from hearhear.transcripts.files import read_transcripts
from hearhear.transcripts.planning import plan_judging
from hearhear.transcripts.sides import SidesUnclear
from hearhear.transcripts.transcript import Transcript

__all__ = ["SidesUnclear", "Transcript", "plan_judging", "read_transcripts"]
