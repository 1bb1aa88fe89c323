"""The time-stamped text log. `hearhear judge` reads it back, so its lines are a stored format."""

from collections.abc import Iterator
from datetime import datetime
from textwrap import indent

from hearhear.engine.debate import DebateState
from hearhear.i18n import _, pgettext
from hearhear.render.exports import contents
from hearhear.render.exports.rendering import to_plain
from hearhear.render.markdown import one_line
from hearhear.render.tables import tables_as_lists


def write(debate: DebateState) -> str:
    return "\n\n".join(_blocks(debate)) + "\n"


def _blocks(debate: DebateState) -> Iterator[str]:
    yield _pairs([(_("Topic"), one_line(debate.topic)), *contents.facts(debate)])
    if decision := contents.decision(debate):
        yield _aside(debate.log[-1].at, _("Decision"), to_plain(tables_as_lists(decision)))
    if context := debate.plan.options.context:
        yield _aside(debate.created_at, _("Context"), context)
    for item in contents.transcript(debate):
        if isinstance(item, contents.Aside):
            yield _aside(item.at, pgettext("seat", "Moderator"), to_plain(item.markdown))
        else:
            yield from _speech(item)
    ended = debate.log[-1].at if debate.log else debate.created_at
    if ballot := contents.ballot(debate, linked=False):
        yield _aside(ended, _("Ballot"), to_plain(ballot))
    if questions := contents.questions(debate, linked=False):
        yield _aside(debate.answers[-1].at, _("Questions"), to_plain(questions))
    yield _aside(ended, _("Votes"), _pairs(contents.votes(debate)) or _("No one has voted."))


def _speech(item: contents.Spoken) -> Iterator[str]:
    speech = item.speech
    heading = one_line(f"{item.speaker} ({item.side}, {item.stage}):")
    yield f"[{contents.timestamp(speech.at)}] {heading}\n{indent(speech.text, '    ')}"
    if speech.sources:
        lines = (f"[{n}] {each.title}: {each.url}" for n, each in enumerate(speech.sources, 1))
        yield _aside(speech.at, _("Sources"), "\n".join(lines))
    if file := speech.attachment:
        yield _aside(speech.at, _("File") + f" {one_line(file.name)}", file.text)


def _aside(at: datetime, heading: str, text: str) -> str:
    body = "\n".join(f"  | {line}".rstrip() for line in text.splitlines())
    return f"[{contents.timestamp(at)}] * {heading}\n{body}"


def _pairs(pairs: list[tuple[str, str]]) -> str:
    return "\n".join(f"{name}: {value}" for name, value in pairs)
