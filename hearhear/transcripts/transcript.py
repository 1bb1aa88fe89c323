"""The transcript that every kind of file is read into."""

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
    headings: tuple[str, ...] = ()
    """Labels that could be names, but were read as headings inside speeches."""
    format: str = ""
    """The format of an exported debate, which says which speeches were written at once."""
    language: str = ""
    """The locale of an exported debate, if it is not English and has a catalogue."""
    winner: str | None = None
    """The winner that the file records, if any. The judge is never shown it."""
