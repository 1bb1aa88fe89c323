"""Reads a table with a speech in each row: CSV, or a table from Word, a page or Markdown."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from hearhear.engine.errors import InputError
from hearhear.i18n import _
from hearhear.transcripts.dialogue import read_dialogue, read_header, read_turns
from hearhear.transcripts.sides import key, side_named
from hearhear.transcripts.transcript import Transcript

_DELIMITERS = ",;\t|"
_TOP_ROWS = 20
_HEADINGS = {
    "speaker": "speaker|speaker name|name|author|debater|participant|user|username|from|who"
    "|sprecher|redner|orateur|nom|orador|nombre|nome|spreker|спикер|имя|发言人|話者",
    "text": "text|speech|content|message|statement|argument|transcript|utterance|dialogue"
    "|rede|beitrag|texte|texto|testo|tekst|текст|内容|発言",
    "side": "side|team|position|stance|role|seite|camp|lado|сторона",
    "topic": "topic|motion|resolution",
}
_COLUMNS = {word: column for column, words in _HEADINGS.items() for word in words.split("|")}

Row = list[str]


def read_table(text: str, file: str) -> list[Transcript]:
    """The debates in a table, one for each topic. Empty if `text` is not such a table."""
    top = "\n".join(text[:20_000].split("\n")[:_TOP_ROWS])
    for delimiter in _DELIMITERS:
        rows = _rows(top, delimiter)
        for number, row in enumerate(rows):
            if (columns := _columns(row)) and not _has_speeches(rows[:number]):
                every = _rows(text, delimiter, file)
                return list(_debates(every[:number], every[number + 1 :], columns, delimiter))
        if _is_names_and_texts(rows):
            columns = {"speaker": 0, "text": 1}
            return list(_debates([], _rows(text, delimiter, file), columns, delimiter))
    return []


def _rows(text: str, delimiter: str, file: str | None = None) -> list[Row]:
    """Given the `file`, an unclosed quotation mark is an error: it would swallow later rows."""
    quote = None if delimiter == "|" else '"'
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quotechar=quote,
        skipinitialspace=True,
        strict=file is not None,
    )
    try:
        return [row for row in reader if "".join(row).strip("-: \t")]
    except csv.Error as error:
        raise InputError(
            _(
                "{file}, line {line}, is not valid CSV ({detail}). Save it again from a "
                "spreadsheet.",
                line=str(reader.line_num),
                detail=str(error),
                file=file,
            ),
            "file",
        ) from error


def _columns(row: Row) -> dict[str, int]:
    """Where each column is, if `row` is the header."""
    names = [key(cell.replace("_", " ")).strip("*: ") for cell in row]
    found = {_COLUMNS[name]: n for n, name in reversed(list(enumerate(names))) if name in _COLUMNS}
    if "text" not in found or not found.keys() & {"speaker", "side"}:
        return {}
    return found | {"last": len(row) - 1}


def _has_speeches(rows: Sequence[Row]) -> bool:
    """A table below a speech is part of that speech."""
    return len(read_dialogue(_lines(rows), (), both_named=False).speeches) > 1


def _is_names_and_texts(rows: Sequence[Row]) -> bool:
    """Whether these are the first rows of a table that has two columns and no header."""
    names = [row[0] for row in rows]
    if not rows or any(len(row) < 2 or ":" in row[0] or len(row[0].split()) > 4 for row in rows):
        return False
    return 1 < len(set(names)) < len(names) or all(side_named(name) for name in names)


def _debates(
    above: Sequence[Row], rows: Sequence[Row], columns: dict[str, int], delimiter: str
) -> Iterator[Transcript]:
    def cell(row: Row, column: str) -> str:
        at = columns.get(column, len(row))
        # People who type a table leave the quotation marks off its last column.
        end = len(row) if at == columns.get("last", 1) else at + 1
        return f"{delimiter} ".join(filter(None, row[at:end])).strip()

    def label(row: Row) -> str:
        speaker, side = cell(row, "speaker"), cell(row, "side")
        return f"{speaker} ({side})" if speaker and side else speaker or side

    header = read_header(_lines(above))
    # A spreadsheet often gives the topic only in a debate's first row.
    given = [cell(row, "topic") for row in rows]
    topics = accumulate(given, lambda last, this: str(this or last))
    for topic, group in groupby(zip(topics, rows, strict=True), key=lambda each: each[0]):
        turns = read_turns((label(row), cell(row, "text")) for _number, row in group)
        yield replace(header, topic=topic or header.topic, speeches=turns.speeches)


def _lines(rows: Sequence[Row]) -> str:
    """The rows above the header as text, with `Motion,Ban cars` as `Motion: Ban cars`."""
    lines = []
    for row in rows:
        first, *rest = (cell.strip() for cell in row if cell.strip())
        joint = ": " if rest and len(first.split()) == 1 else ", "
        if first.lower() != "sep=":  # Excel's hint at the delimiter.
            lines.append(joint.join(filter(None, [first.removesuffix(":"), ", ".join(rest)])))
    return "\n".join(lines)
