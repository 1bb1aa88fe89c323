"""What every kind of file is read into."""

from dataclasses import dataclass

from hearhear.engine.state.plan import Side

PRO, CON = "pro", "con"
NO_SIDE = ""


@dataclass(frozen=True)
class ImportedSpeech:
    speaker: str
    text: str
    side: str | None = None
    """A side's id, `NO_SIDE` for a chair, or None where the file does not say."""
    stage: str = ""


@dataclass(frozen=True)
class Transcript:
    speeches: tuple[ImportedSpeech, ...]
    topic: str = ""
    context: str = ""
    sides: tuple[Side, ...] = ()
    """Empty for plain Pro and Con."""
    notes: tuple[str, ...] = ()
    format: str = ""
    """The format of a debate of our own, which tells which speeches were simultaneous."""
    winner: str | None = None
    """As people decided, where the file says. The judge is never shown it."""
