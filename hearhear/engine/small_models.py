"""How requests are shaped for demonstration models."""

from collections.abc import Sequence

from hearhear.engine.log import Speech
from hearhear.engine.plan import Plan, Step
from hearhear.engine.ports import Request

DEMONSTRATION_PARAMETERS = 3_000_000_000
"""A model with fewer parameters than this is a demonstration."""


def speech_words(usual: int) -> int:
    """The length of a speech, for a model that is slow and wanders when it runs on."""
    return min(usual, max(30, usual * 2 // 5), 120)


def speech_request(plan: Plan, step: Step, heard: Sequence[Speech], usual: Request) -> Request:
    return usual
