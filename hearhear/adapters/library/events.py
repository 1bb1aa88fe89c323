"""What a program sees of a debate as it happens."""

from dataclasses import dataclass

from hearhear.engine.results.verdict import Verdict
from hearhear.engine.state.log import Speech


@dataclass(frozen=True)
class Partial:
    """A speech that is being written. `text` is all of it so far, and may start again."""

    speaker: str
    side: str | None
    stage: str
    text: str


@dataclass(frozen=True)
class Narration:
    """Whatever is not a speech or the verdict, such as a score or a fact check, in Markdown."""

    kind: str
    text: str


Event = Partial | Speech | Narration | Verdict
