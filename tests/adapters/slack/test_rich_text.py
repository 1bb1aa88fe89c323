import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.adapters.slack.payloads import payload
from hearhear.adapters.slack.rich_text import plain, rich_text
from hearhear.render.markdown import literal
from hearhear.render.messages import OutgoingMessage
from testkit.standins.slack import blocks

PIECES = ["<!channel>", "<@U1>", "@here", "&lt;", "&", "**", "*", "_", "`", "```", "~~", "\\"]
PIECES += ["\n", "\n\n", "- ", "1. ", "> ", "# ", "    ", "[", "](", ")", "![", "<", ">", "---"]
PIECES += ["https://a.example/x", "javascript:x", "word", " ", "👍", "&#60;!here&#62;"]


def shown(markdown):
    return blocks.on_screen(payload(OutgoingMessage(markdown), signed=False))


@pytest.mark.parametrize(
    "markdown",
    [
        "Plain words.\nA second line.\n\nA second paragraph.",
        "**bold**, *italic*, ~~struck~~ and `code`",
        "See [the study](https://a.example/x?a=1&b=2) or https://b.example/y_(z).",
        "- one\n- two",
        "3. three\n4. four",
        "> quoted\n> twice",
        "```python\nif a < b & c:\n    print('**not bold**')\n```",
        "a < b && c > d, <b>no tag</b>",
        "[1]: https://a.example/source",
    ],
)
def test_markdown_arrives_as_written(markdown):
    assert shown(markdown) == markdown


def test_a_heading_is_bold():
    assert shown("## Verdict\nPro") == "**Verdict**\n\nPro"


def test_numbering_goes_on_after_something_nested():
    assert shown("1. a\n   - x\n2. b\n3. c") == "1. a\n\n  - x\n\n2. b\n3. c"


def test_a_link_that_is_not_a_web_address_is_only_text():
    assert shown("[press](slack://open?team=T1)") == "press"


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.booleans())
def test_any_text_is_accepted_by_slack_and_pings_no_one(text, styled):
    sent = payload(OutgoingMessage(text), signed=False, styled=styled)
    blocks.check_message(sent["blocks"])
    assert sent["text"]
    assert blocks.pinged(sent) == set()


@given(st.text("ab *_`[]()<>#-|~\\!@", min_size=1).map(str.strip).filter(bool))
def test_a_members_words_stay_as_they_were(text):
    assert plain(rich_text(literal(f"a {text}"))) == f"a {text}"


@pytest.mark.parametrize(
    "text", ["**a** b " * 370 + "end", "*" * 1490 + "end" + "*" * 1490, "- " * 99 + "end"]
)
def test_text_too_tangled_to_style_arrives_as_typed(text):
    blocks.check_message(payload(OutgoingMessage(text), signed=False)["blocks"])
    assert shown(text) == text


def test_only_the_member_who_is_called_is_pinged():
    sent = payload(OutgoingMessage("<@U2> <!here>, your turn", ping="U1"), signed=False)
    assert blocks.pinged(sent) == {"U1"}


def test_the_stand_in_notices_a_ping():
    assert blocks.pinged({"text": "<!channel> <@U1>"}) == {"everyone", "U1"}
