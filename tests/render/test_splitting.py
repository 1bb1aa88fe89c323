import re

from hypothesis import given
from hypothesis import strategies as st

from hearhear.render.splitting import split

WORDS = st.text("abc&.é🙂", min_size=1, max_size=12)
PROSE = st.lists(WORDS, min_size=1, max_size=40).map(" ".join)
CODE = st.lists(PROSE.map("    {}".format), min_size=1, max_size=12).map(
    lambda lines: "```py\n" + "\n".join(lines) + "\n```"
)
TEXT = st.lists(PROSE | CODE, min_size=1, max_size=8).map("\n\n".join)


def escaped(text):
    return len(text.replace("&", "&amp;"))


def letters(text):
    return re.sub(r"```(py)?|\s", "", text)


@given(TEXT, st.integers(60, 400), st.sampled_from([len, escaped]))
def test_every_part_fits_and_renders_and_nothing_is_lost(text, limit, measure):
    parts = split(text, limit, measure)
    assert all(measure(part) <= limit and part.count("```") % 2 == 0 for part in parts)
    assert letters("".join(parts)) == letters(text)


def test_a_paragraph_end_is_preferred_then_a_sentence_end():
    assert split("One two. Three four.\n\nFive. Six seven", 30) == [
        "One two. Three four.",
        "Five. Six seven",
    ]
    assert split("One two three four. Five six seven eight", 30)[0] == "One two three four."
    assert split("一二三四五六。七八九十。", 8) == ["一二三四五六。", "七八九十。"]


def test_a_code_block_that_fits_in_a_message_is_kept_whole():
    code = "```py\ndef f():\n\n    return 1\n```"
    assert split(f"Some words first.\n{code}", 40) == ["Some words first.", code]


def test_a_longer_block_keeps_its_language_and_indentation():
    code = "```py\n" + "    x = 1\n" * 6 + "```"
    assert split(code, 45) == ["```py\n" + "    x = 1\n" * 3 + "```"] * 2


def test_a_word_longer_than_a_message_is_cut():
    assert split("x" * 25, 10) == ["x" * 10, "x" * 10, "x" * 5]
