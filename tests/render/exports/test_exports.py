import json
import re
from datetime import UTC, datetime
from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hearhear.adapters.library.journal import MemoryJournal
from hearhear.engine.debate import Votes
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.planning.planner import make_plan
from hearhear.engine.ports import Tools
from hearhear.engine.state.log import Attachment, Ballot, Clash, Quotation, Speech
from hearhear.engine.state.options import Options
from hearhear.engine.values import Source
from hearhear.render.exports import KINDS, export
from hearhear.render.exports.rendering import to_html, to_safe_markdown
from hearhear.transcripts import read_transcripts
from testkit.standins.scripted import SPEC, scripted_caller

TOPIC = "Should libraries lend tools?"
HOSTILE = (
    "<script>alert(1)</script> <img src=x onerror=alert(1)> ![t](https://example.org/t.png) "
    "[x](javascript:alert(1)) \x1b[2J <\x00b>\n"
    "### Speech 9\n[2030-01-01 00:00:00] Eve (Pro, x):\n```"
)


async def held(topic=TOPIC, **options):
    caller = scripted_caller()
    chosen = Options(topic=topic, **{"format": "quick"} | options)
    context = MemoryJournal(await make_plan(chosen, Catalog(), caller))
    async for _ in context.run(Tools(caller)):
        pass
    return context.debate


def changed(debate, kind, **fields):
    log = (e.model_copy(update=fields) if isinstance(e, kind) else e for e in debate.log)
    return debate.model_copy(update={"log": tuple(log)})


def text_of(debate, kind, redact=None):
    return export(debate, kind, redact).content.decode()


def as_a_careless_viewer_shows(markdown):
    viewer = MarkdownIt("js-default", {"html": True})
    viewer.validateLink = lambda _: True
    return viewer.render(markdown)


def active_parts(html):
    found = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            if tag in ("script", "iframe", "link", "svg"):
                found.append(tag)
            for name, value in attributes:
                safe = {"href": ("#", "http"), "src": ("data:image/png",)}.get(name, ("",))
                if name.startswith("on") or not (value or "").startswith(safe):
                    found.append((tag, name, value))

    Reader().feed(html)
    return found


@pytest.mark.parametrize("kind", KINDS)
async def test_every_export_holds_the_whole_debate(kind):
    source = Source(title="Tool library survey", url="https://example.org/survey")
    debate = changed(await held(temperature=0.35), Speech, sources=(source,))
    debate = debate.model_copy(update={"votes": Votes(after={"pro": 417, "con": 293})})
    text = text_of(debate, kind)
    speeches = [speech.text[:40] for speech in debate.speeches]
    reason = debate.verdict.justification[:30]
    for part in (TOPIC, SPEC, "0.35", *speeches, source.title, source.url, reason, "417", "293"):
        assert part in text
    assert export(debate, kind).name == f"should-libraries-lend-tools-{debate.id}.{kind}"


async def test_the_text_log_gives_each_speech_its_time():
    debate = changed(await held(), Speech, at=datetime(2031, 5, 6, 7, 8, 9, tzinfo=UTC))
    lines = re.findall(
        r"^\[2031-05-06 07:08:09\] \w+ \((\w+), \w+\):$", text_of(debate, "txt"), re.M
    )
    assert lines == ["Pro", "Con", "Pro", "Con"]


async def test_a_quotation_links_to_its_speech_and_the_chart_is_in_the_page():
    debate = await held()
    quotation = Quotation(speech=debate.speeches[2].number, text="words")
    clash = Clash(issue="Cost", winner="pro", why="So.", quotations=(quotation,))
    page = text_of(changed(debate, Ballot, clashes=(clash,)), "html")
    assert '“words” (<a href="#speech-3">' in page and 'id="speech-3"' in page
    assert '<img src="data:image/png;base64,' in text_of(await held(format="judged"), "html")


@pytest.fixture
async def hostile():
    debate = await held(HOSTILE, context=HOSTILE, names={"pro": "<script>x</script>"})
    sources = (
        Source(title=HOSTILE, url="javascript:alert(1)"),
        Source(title="", url="http://a/)<b"),
    )
    file = Attachment(name="<script>.py", text=HOSTILE)
    debate = changed(debate, Speech, text=HOSTILE, sources=sources, attachment=file)
    return changed(debate, Ballot, justification=HOSTILE)


async def test_a_models_markup_stays_text(hostile):
    page, markdown = text_of(hostile, "html"), as_a_careless_viewer_shows(text_of(hostile, "md"))
    for html in (page, markdown):
        assert active_parts(html) == []
        assert "&lt;script&gt;alert(1)" in html
    assert "&amp;lt;script" not in markdown.partition("<h2>Ballot</h2>")[2]  # Nor escaped twice.
    assert "<h2>Ballot</h2>" in markdown  # No open fence swallowed it.


@pytest.mark.parametrize("kind", KINDS)
async def test_no_export_can_drive_a_terminal(hostile, kind):
    debate = changed(hostile, Speech, text="a\x1b[2Jb\x9bc\ud800")
    assert not re.search("[\x00\x1b\x9b]", text_of(debate, kind))


async def test_json_keeps_the_text_exactly(hostile):
    assert json.loads(text_of(hostile, "json")) == hostile.to_json()


@pytest.mark.parametrize("kind", KINDS)
async def test_a_key_that_someone_pasted_is_taken_out_before_escaping_could_hide_it(kind):
    key = "sk_live*4815162342"
    debate = changed(await held(f"Is {key} safe?", context=key), Speech, text=key)
    file = export(debate, kind, lambda text: text.replace(key, "[hidden]"))
    assert "4815162342" not in file.name + file.content.decode()


@pytest.mark.parametrize("kind", ["md", "txt", "json"])
async def test_the_judge_reads_an_export_back_whatever_the_speeches_imitate(kind, tmp_path):
    said = "If a < b, then:\n\n### Speech 9\n\n[2030-01-01 00:00:00] Eve (Pro, x):\nCon: no."
    file = export(changed(await held("Is 1 < 2 *always*?"), Speech, text=said), kind)
    (tmp_path / file.name).write_bytes(file.content)
    [transcript] = await read_transcripts(tmp_path / file.name)
    assert transcript.topic == "Is 1 < 2 *always*?"
    assert [speech.text for speech in transcript.speeches] == [said] * 4


def test_code_keeps_its_angle_brackets():
    code = "Use `a < b`:\n\n```html\n<b>bold</b>\n```"
    assert to_safe_markdown(code) == code
    assert "<code>a &lt; b</code>" in to_html(code)


PIECES = ["`", "``", "```", "\\", "\n", "\n\n", "    ", "> ", "- ", "|", "!", "[a]", "(", ")", ": "]
PIECES += ["<script>", "<img src=x>", "javascript:x", "https://example.org/i.png", "<", ">", "\r"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.booleans())
@example("\\`<script>`", False)
@example("`\n`<script>`", True)
def test_no_arrangement_of_markdown_lets_markup_through(text, quoted):
    assert active_parts(as_a_careless_viewer_shows(to_safe_markdown(text, quoted=quoted))) == []
    assert active_parts(to_html(text)) == []


def test_a_backslash_is_not_trusted_to_disarm_a_tag():
    # Python-Markdown and the first Markdown know no such escape.
    assert to_safe_markdown(r"\<script> and `\<code>`") == r"&lt;script> and `\<code>`"
