"""The text of speeches that are still being written. It is never stored."""

from collections.abc import Callable
from dataclasses import dataclass

from hearhear.engine.state.plan import Step


@dataclass(frozen=True)
class SpeechPreview:
    step: str
    seat: str
    stage: str
    text: str


class PreviewBuffer:
    def __init__(self) -> None:
        self.texts: dict[str, Callable[[], str]] = {}
        """By step."""
        self.has_reader = False
        """Until someone reads a preview, new text wakes nobody."""

    def read(self, step: Step | None) -> SpeechPreview | None:
        self.has_reader = True
        text = self.texts.get(step.id, str)() if step else None
        return SpeechPreview(step.id, step.seat, step.stage, text) if step and text else None
