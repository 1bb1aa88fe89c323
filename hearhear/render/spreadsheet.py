"""Writes rows as a CSV file in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from hearhear.render.messages import File

# Where a spreadsheet splits at semicolons or tabs, what follows one begins a cell too.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"\u200b-\u200f\ufeff]*+[=+\-@＝＋－＠])""")


def csv_file(name: str, rows: Iterable[Sequence[object]]) -> File:
    """Numbers stay numbers, and None is an empty cell. The byte order mark is for Excel."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return File(name, text.getvalue().encode("utf-8-sig", "replace"), "text/csv")


def _inert(cell: object) -> object:
    return _FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell
