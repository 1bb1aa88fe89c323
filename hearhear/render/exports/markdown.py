"""The Markdown export. `hearhear judge` reads it back, so its layout is a stored format."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from hearhear.engine.debate import DebateState
from hearhear.engine.values import Source
from hearhear.i18n import _
from hearhear.render.exports import contents
from hearhear.render.exports.rendering import is_safe_link, to_safe_markdown
from hearhear.render.markdown import one_line


def write(debate: DebateState) -> str:
    return "\n\n".join(_blocks(debate)) + "\n"


def _blocks(debate: DebateState) -> Iterator[str]:
    yield f"# {plain(debate.topic)}"
    yield _list(contents.facts(debate))
    if decision := contents.decision(debate):
        yield from ("## " + _("Decision"), to_safe_markdown(decision, quoted=True))
    if context := debate.plan.options.context:
        yield from ("## " + _("Context"), to_safe_markdown(context, quoted=True))
    yield "## " + _("Transcript")
    for item in contents.transcript(debate):
        if isinstance(item, contents.Aside):
            yield to_safe_markdown(item.markdown)
        else:
            yield from _speech(item)
    if ballot := contents.ballot(debate):
        yield from ("## " + _("Ballot"), to_safe_markdown(ballot))
    if questions := contents.questions(debate):
        yield from ("## " + _("Questions"), to_safe_markdown(questions))
    yield from ("## " + _("Votes"), _list(contents.votes(debate)) or _("No one has voted."))


def _speech(item: contents.Spoken) -> Iterator[str]:
    speech = item.speech
    yield "### " + _("Speech {number}", number=item.position)
    yield f"**{plain(item.speaker)}** · {plain(item.side)} · {plain(item.stage)}"
    yield to_safe_markdown(speech.text, quoted=True)
    if speech.sources:
        yield _("Sources") + ":"
        yield "\n".join(f"{n}. {_source(source)}" for n, source in enumerate(speech.sources, 1))
    if file := speech.attachment:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", file.text))])
        yield from (_("File") + f": {plain(file.name)}", f"{fence}\n{file.text.rstrip()}\n{fence}")


def _source(source: Source) -> str:
    title = plain(source.title or source.url)
    if not is_safe_link(source.url):
        return title
    return f"[{title}]({quote(source.url, safe=':/?#@!$&*+,;=%')})"


def _list(pairs: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- {plain(name)}: {plain(value)}" for name, value in pairs)


def plain(text: str) -> str:
    escaped = re.sub(r"[\\`*_~\[\]#]", r"\\\g<0>", one_line(text))
    return re.sub(r"&(?=\w+;)", "&amp;", escaped).replace("<", "&lt;")
