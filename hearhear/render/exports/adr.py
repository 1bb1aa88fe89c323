"""A decision as an architecture decision record, in the MADR 4 layout."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise

from hearhear.engine.debate import DebateState
from hearhear.engine.decisions.memo_text import MemoWriter
from hearhear.engine.errors import InputError
from hearhear.engine.state.decisions import latest_memo, standing_decision
from hearhear.engine.state.log import Decision
from hearhear.engine.state.memo import DecisionMemo
from hearhear.engine.state.order import conclusions
from hearhear.i18n import _, day
from hearhear.render.exports.markdown import plain
from hearhear.render.exports.rendering import is_safe_link, to_safe_markdown
from hearhear.render.markdown import one_line

_LONGEST_CONTEXT = 2_000


def write(debate: DebateState) -> str:
    if not (debate.plan.decides and conclusions(debate.plan, debate.log)):
        raise InputError(
            _("That debate has no decision memo, so it has no decision record."), "kind"
        )
    decision = standing_decision(debate.log)
    # The record rests on the memo that people had when they decided.
    then = debate.model_copy(update={"log": debate.log[: decision.number if decision else None]})
    memo = latest_memo(then.log)
    writer = MemoWriter(debate.plan, memo) if memo else None
    sections = {
        # Translators: This and the next headings are those of a decision record in MADR's layout.
        "## " + _("Context and Problem Statement"): _context(then),
        "## " + _("Decision Drivers"): to_safe_markdown(
            writer.bullets(tuple(c.name for c in memo.criteria))
        )
        if memo and writer
        else "",
        "## " + _("Considered Options"): _list(plain(side.label) for side in debate.plan.sides),
        "## " + _("Decision Outcome"): _outcome(then, decision, writer),
        "### " + _("Consequences"): _consequences(memo, writer, decision)
        if memo and writer
        else "",
        "### " + _("Confirmation"): "\n\n".join(_confirmation(memo, writer, decision)),
        "## " + _("Pros and Cons of the Options"): to_safe_markdown(writer.table())
        if writer
        else "",
        "## " + _("More Information"): "\n\n".join(_more(debate, memo, writer)),
    }
    body = (f"{heading}\n\n{text}" for heading, text in sections.items() if text)
    return "\n\n".join([_front_matter(then, decision), f"# {plain(debate.topic)}", *body]) + "\n"


def _front_matter(debate: DebateState, decision: Decision | None) -> str:
    """JSON is YAML too, and keeps any name text."""
    consulted = list(dict.fromkeys(each.name for each in debate.plan.options.excerpts))
    people = {"decision-makers": [decision.name] if decision else [], "consulted": consulted}
    lines = [
        f"status: {'accepted' if decision else 'proposed'}",
        f"date: {debate.log[-1].at:%Y-%m-%d}",
        *(
            f"{key}: {json.dumps(names, ensure_ascii=False)}"
            for key, names in people.items()
            if names
        ),
    ]
    return "\n".join(["---", *lines, "---"])


def _context(debate: DebateState) -> str:
    """A thread or a long document is linked to or cut, and not copied into the record."""
    options = debate.plan.options
    given = (
        options.context.partition(options.excerpts[0].passage)[0]
        if options.excerpts
        else options.context
    )
    if len(given) > _LONGEST_CONTEXT:
        given = given[:_LONGEST_CONTEXT].rpartition("\n\n")[0] or one_line(given, _LONGEST_CONTEXT)
    url = next((each.url for each in options.excerpts if each.url and is_safe_link(each.url)), None)
    notes = _list(plain(entry.text) for entry in debate.log if entry.kind == "note")
    parts = [
        plain(debate.topic),
        to_safe_markdown(given.strip(), quoted=True) if given.strip() else "",
        _("Added later:") + f"\n\n{notes}" if notes else "",
        _("It was raised in [this discussion]({url}).", url=url) if url else "",
    ]
    return "\n\n".join(filter(None, parts))


def _outcome(debate: DebateState, decision: Decision | None, writer: MemoWriter | None) -> str:
    chosen = _("No option has been chosen yet.")
    if decision:
        option = plain(debate.plan.side(decision.side).label)
        chosen = _('Chosen option: "{option}".', option=option)
        chosen = f"{chosen} {plain(decision.reason)}".strip()
    memo = latest_memo(debate.log)
    if decision and memo and decision.side not in memo.leaders:
        chosen += "\n\n" + _("The team overruled the analysis, which follows.")
    if writer:
        return f"{chosen}\n\n{to_safe_markdown(f'{writer.headline()}. {writer.reason()}')}"
    prose = conclusions(debate.plan, debate.log)[-1].text
    return f"{chosen}\n\n{to_safe_markdown(prose, quoted=True)}"


def _consequences(memo: DecisionMemo, writer: MemoWriter, decision: Decision | None) -> str:
    """The memo's risks are those of the course that it recommends."""
    return (
        to_safe_markdown(writer.risks())
        if decision is None or decision.side in memo.leaders
        else ""
    )


def _confirmation(
    memo: DecisionMemo | None, writer: MemoWriter | None, decision: Decision | None
) -> Iterator[str]:
    if decision and decision.owner:
        yield _("Owner: {name}.", name=plain(decision.owner))
    if decision and decision.review:
        yield _("It is to be reviewed on {date}.", date=day(decision.review))
    if memo and writer and memo.would_change:
        yield from (
            f"{writer.words['would_change']}:",
            to_safe_markdown(writer.bullets(memo.would_change)),
        )


def _more(
    debate: DebateState, memo: DecisionMemo | None, writer: MemoWriter | None
) -> Iterator[str]:
    if memo and writer and memo.open_questions:
        yield from (
            f"{writer.words['open_questions']}:",
            to_safe_markdown(writer.bullets(memo.open_questions)),
        )
    dissents = (entry for entry in debate.log if entry.kind == "dissent")
    if listed := _list(plain(f"{e.name}, {e.at:%Y-%m-%d}: {e.text}") for e in dissents):
        yield from (_("Dissent") + ":", listed)
    choices = [entry for entry in debate.log if entry.kind == "decision"]
    earlier = [before for before, after in pairwise(choices) if before.side != after.side]
    if listed := _list(_choice(debate, each) for each in earlier):
        yield from (_("This supersedes:"), listed)
    if writer and writer.key():
        yield to_safe_markdown(writer.key())
    yield _("A model wrote the analysis, in hearhear debate `{id}`.", id=debate.id)


def _choice(debate: DebateState, decision: Decision) -> str:
    option, date = debate.plan.side(decision.side).label, f"{decision.at:%Y-%m-%d}"
    chose = _("{name} chose {option} on {date}.", name=decision.name, option=option, date=date)
    return plain(f"{chose} {decision.reason}")


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
