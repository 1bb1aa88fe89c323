from html import unescape

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hearhear.render.avatars import avatar_url
from hearhear.render.markdown import linked, literal

PARSER = MarkdownIt().enable("strikethrough")


@given(st.text("ab_*`~|[]()<>#+-!\\/:", min_size=1, max_size=30))
def test_literal_text_renders_as_itself(text):
    html = PARSER.render(literal(text))
    assert unescape(html.removeprefix("<p>").removesuffix("</p>\n")) == text


def test_neither_a_label_nor_an_address_can_break_out_of_a_link():
    html = PARSER.renderInline(linked("a](http://evil.test) [b", "http://x.test/a_(b) c"))
    assert html == '<a href="http://x.test/a_%28b%29%20c">a](http://evil.test) [b</a>'


def test_an_avatar_is_named_by_its_code_points():
    names = [avatar_url(emoji).rpartition("/")[2] for emoji in ("⚖️", "🇫🇷", "🧑‍⚖️")]
    assert names == ["2696.png", "1f1eb-1f1f7.png", "1f9d1-200d-2696-fe0f.png"]
