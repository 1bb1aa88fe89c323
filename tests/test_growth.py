"""Nothing that reads outside text slows down faster than the text grows.

The texts are so long that quadratic work would run into the time-out, which is the check here.
`benchmarks.limits` has the ratios.
"""

import random

import pytest

from hearhear.engine.judging.quotations import quoted_spans
from hearhear.engine.steps.code_files import code_file
from hearhear.engine.text.prose import ends_whole
from hearhear.render.exports.rendering import to_html, to_safe_markdown
from hearhear.render.markdown import literal
from hearhear.transcripts.labels import read_label
from testkit.growth import READERS, awkward_units, text_of

pytestmark = pytest.mark.timeout(60)


def test_a_flood_of_brackets_is_exported_whole():
    text = "[" * 200_000
    assert to_html(to_safe_markdown(text)).count("[") == len(text)


def test_long_runs_of_one_mark_are_read():
    assert read_label(text_of(" ", 1_000_000) + ".") is None
    assert not ends_whole(text_of(".", 1_000_000))
    assert code_file("```a\n" * 200_000) is None
    assert not list(quoted_spans(" ‘a" * 30_000))
    assert literal(text := text_of("\n", 1_000_000)) == text


@pytest.mark.slow
@pytest.mark.parametrize("name", READERS)
def test_seeded_awkward_texts_are_read_in_time(name):
    for unit in random.Random(name).sample(awkward_units(seed=1, count=40), 6):
        READERS[name](text_of(unit, 100_000))
