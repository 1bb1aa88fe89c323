"""Reads JSON Lines with one debate or one speech a line, and hearhear's own JSON export."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, field_validator

from hearhear.engine.errors import InputError
from hearhear.engine.state.plan import Side
from hearhear.i18n import ENGLISH, _, catalogue_for
from hearhear.transcripts.sides import key, side_named
from hearhear.transcripts.transcript import NO_SIDE, ImportedSpeech, Transcript

_SHAPE = '{"motion": "…", "speeches": [{"side": "pro", "text": "…"}, …]}'
_SPACE = re.compile(r"(?:\s|(?:#|//)[^\n]*+)*+")
"""Between debates: blank lines and comments."""


class _Lenient(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)


class _Speech(_Lenient):
    text: str = Field(validation_alias=AliasChoices("text", "content"))
    side: str | None = None
    speaker: str | None = Field(
        None, validation_alias=AliasChoices("speaker", "name", "from", "role")
    )
    stage: str | None = None


class _Note(_Lenient):
    text: str


class _Seat(_Lenient):
    model: str | None = None


class _Record(_Lenient):
    topic: str | None = Field(None, validation_alias=AliasChoices("motion", "topic"))
    context: str | None = None
    speeches: list[_Speech] = Field(validation_alias=AliasChoices("speeches", "messages"))
    winner: str | None = None
    sides: list[Side] = []
    seats: list[_Seat] = []
    notes: list[_Note] = []
    format: str | None = None
    language: object = None

    @field_validator("sides", "seats", "notes", mode="before")
    @classmethod
    def _objects_only(cls, given: Any) -> Any:
        """Other programs use these keys too, for something else."""
        return [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []


def are_records(text: str) -> bool:
    return re.match(_SPACE.pattern + r"(?:\[\s*)?\{\s*[\"'}]", text) is not None


def read_records(text: str, file: str) -> Iterator[tuple[str, Transcript]]:
    """Each debate, and where in the file it is."""
    items = [
        (_("{file}, line {line},", file=file, line=str(line)), item)
        for line, value in _values(text, file)
        for item in (value if isinstance(value, list) else [value])
    ]
    if all(_is_speech(item) for _place, item in items):
        items = [(file, {"speeches": [item for _place, item in items]})]
    for place, item in items:
        try:
            record = _Record.model_validate(item)
        except ValidationError as error:
            fault = error.errors()[0]
            detail = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
            raise InputError(
                _(
                    "{file} is not a debate ({detail}). Write each as {shape}.",
                    file=place,
                    shape=_SHAPE,
                    detail=detail,
                ),
                "file",
            ) from error
        yield place, _transcript(record)


def _is_speech(item: Any) -> bool:
    keys = set(item) if isinstance(item, dict) else set()
    return bool(keys & {"text", "content"}) and not keys & {"speeches", "messages"}


def _values(text: str, file: str) -> Iterator[tuple[int, Any]]:
    decoder, at, line = json.JSONDecoder(object_hook=_tidy_keys), 0, 1
    while (start := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            why = (
                error.msg if isinstance(error, json.JSONDecodeError) else _("too large or too deep")
            )
            raise InputError(
                _(
                    "{file}, line {line}, is not valid JSON ({detail}). Write each debate as "
                    "{shape}.",
                    line=str(line),
                    detail=why,
                    shape=_SHAPE,
                    file=file,
                ),
                "file",
            ) from error
        yield line, value
        line += text.count("\n", start, at)


def _tidy_keys(pairs: dict[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in pairs.items()}


def _transcript(record: _Record) -> Transcript:
    own = {side.id for side in record.sides}
    locale = catalogue_for(record.language) if isinstance(record.language, str) else ENGLISH

    def said(speech: _Speech) -> ImportedSpeech:
        speaker = (speech.speaker or "").strip() or (speech.side or "").strip().capitalize()
        if own:
            side: str | None = speech.side if speech.side in own else NO_SIDE
        else:
            side = side_named(speech.side or speaker)
        return ImportedSpeech(speaker or "(unnamed)", speech.text.strip(), side, speech.stage or "")

    return Transcript(
        speeches=tuple(said(speech) for speech in record.speeches if speech.text.strip()),
        topic=record.topic or "",
        context=record.context or "",
        sides=tuple(record.sides),
        notes=tuple(note.text for note in record.notes),
        # With a person in a seat, sides speak in turn whatever the format says.
        format=(record.format or "") if all(seat.model for seat in record.seats) else "",
        language="" if locale == ENGLISH else locale,
        winner=(side_named(record.winner) or key(record.winner)) if record.winner else None,
    )
