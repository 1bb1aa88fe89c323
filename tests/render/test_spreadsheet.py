import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from hearhear.render.spreadsheet import csv_file


def read(rows, delimiter=","):
    text = csv_file("table.csv", rows).content.decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def test_plain_text_and_numbers_come_back_as_they_were():
    row = ["Zoë, “Z”", "Anne-Marie", -1.5, None, "=1+1"]
    assert read([row]) == [["Zoë, “Z”", "Anne-Marie", "-1.5", "", "'=1+1"]]


@given(st.text('=+-@＝ ,;\t\r\n"a', max_size=8), st.sampled_from(",;\t"))
def test_no_cell_begins_as_a_formula_whichever_separator_is_assumed(text, delimiter):
    cells = [cell for row in read([[text, text]], delimiter) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in cells)
