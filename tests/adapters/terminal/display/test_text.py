import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from hearhear.adapters.terminal.display.text import printable, without_markup
from hearhear.render.markdown import literal


@given(st.text(st.characters(max_codepoint=0x2100)))
def test_no_control_character_is_left_but_tabs_and_line_ends(text):
    assert {c for c in printable(text) if unicodedata.category(c) == "Cc"} <= {"\t", "\n"}


def test_other_scripts_and_joined_emoji_are_kept():
    text = "می\u200cخواهم 日本語 👩\u200d⚖️\n\tdone"
    assert printable(text) == text


@given(st.text("ab _*`\\[]<#-~\n", max_size=12))
def test_a_members_words_come_through_markdown_as_they_were_typed(typed):
    assert without_markup(literal(typed)) == typed


def test_stress_marks_go_and_code_stays():
    code = "```\na = 2 ** 3 ** 2  # \\*\n```"
    assert without_markup(f"**Winner: Pro\\*** by _one_\n{code}") == f"Winner: Pro* by one\n{code}"
