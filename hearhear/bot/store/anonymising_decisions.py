"""Takes one member's name and words out of a decision, and leaves the memo and the choice."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from hearhear.bot.store.anonymising import DELETED, NAME
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.human_turns import FORMER
from hearhear.engine.state.log import Entry
from hearhear.engine.state.options import MAX_CONTEXT, Excerpt
from hearhear.i18n import _

_QUOTED_WORDS, _FEWEST_QUOTED_WORDS = 6, 4
"""So many of the member's words in a row are a quotation. So is the whole of a shorter message."""
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_PROSE = {
    "text", "reason", "changes", "findings", "name", "risk", "containment", "would_change",
    "open_questions", "memo", "criteria", "risks", "owner",
}  # fmt: skip
"""The fields of an entry, and of its memo, in which a name or a quotation can stand."""


class _Redactor:
    def __init__(self, names: set[str], words: Iterable[str]) -> None:
        parts = {part for name in names for part in name.split() if len(part) > 2}
        forms = {form for name in names | parts for form in (name, name.title()) if form}
        longest_first = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
        self._names = re.compile(rf"(?<!\w)(?:{longest_first or '(?!)'})(?!\w)")
        self._runs = set[tuple[str, ...]]()
        for text in words:
            said = _WORD.findall(text.casefold())
            size = max(min(len(said), _QUOTED_WORDS), _FEWEST_QUOTED_WORDS)
            self._runs.update(tuple(said[i : i + size]) for i in range(len(said) - size + 1))

    def without_name(self, text: str) -> str:
        return self._names.sub(_(NAME), text)

    def redact(self, value: Any) -> Any:
        """Every text in a value of JSON's kinds."""
        if isinstance(value, str):
            return self.without_name(self._without_quotations(value))
        if isinstance(value, dict):
            prose = value.keys() & _PROSE or value.keys()  # A criterion's findings go by side.
            return value | {key: self.redact(value[key]) for key in prose}
        return [self.redact(each) for each in value] if isinstance(value, list | tuple) else value

    def _without_quotations(self, text: str) -> str:
        found = list(_WORD.finditer(text))
        words = [each[0].casefold() for each in found]
        pieces, done = list[str](), 0
        for first in range(len(words)):
            for size in range(_FEWEST_QUOTED_WORDS, min(_QUOTED_WORDS, len(words) - first) + 1):
                if tuple(words[first : first + size]) in self._runs:
                    if found[first].start() >= done:
                        pieces += [text[done : found[first].start()], _(DELETED)]
                    done = max(done, found[first + size - 1].end())
        return "".join([*pieces, text[done:]])


def decision_without(record: StoredDebate, member: str) -> StoredDebate:
    options, started = record.plan.options, record.starter == member
    redactor = _redactor(record, member)

    def excerpt(each: Excerpt) -> Excerpt:
        if each.member == member:
            return Excerpt(member="", name=_(NAME), text=_(DELETED))
        return each.model_copy(update={"text": redactor.redact(each.text)})

    def cleaned(entry: Entry) -> Entry:
        fields = entry.model_dump()
        # What another member put on record is their own, even where it echoes this member.
        by_member = entry.kind in ("decision", "dissent", "note")
        redact = redactor.without_name if by_member else redactor.redact
        fields |= {key: redact(fields[key]) for key in fields.keys() & _PROSE - {"name"}}
        if fields.get("member") == member:
            fields |= {"member": "", "name": _(NAME)}
            fields |= {key: _(DELETED) for key in ("text", "reason") if fields.get(key)}
        if fields.get("owner_member") == member:
            fields |= {"owner_member": "", "owner": _(NAME)}
        return type(entry).model_validate(fields)

    excerpts = tuple(map(excerpt, options.excerpts))
    # What stands before the thread was typed, attached or confirmed by the starter.
    given = (
        options.context.partition(options.excerpts[0].passage)[0] if excerpts else options.context
    )
    parts = ["" if started else redactor.redact(given).strip(), *(e.passage for e in excerpts)]
    context = "\n\n".join(filter(None, parts))[:MAX_CONTEXT]
    options = options.model_copy(update={"excerpts": excerpts, "context": context})
    plan = record.plan.model_copy(update={"options": options})
    record = replace(record, plan=plan, log=tuple(map(cleaned, record.log)))
    alias = FORMER + secrets.token_hex(6)
    return replace(record, starter=alias, starter_name=_(NAME)) if started else record


def _redactor(record: StoredDebate, member: str) -> _Redactor:
    said = [(e.name, e.text) for e in record.plan.options.excerpts if e.member == member]
    said += [(record.starter_name, "")] * (record.starter == member)
    for entry in record.log:
        if entry.kind == "decision":
            said += [(entry.name, entry.reason)] * (entry.member == member)
            said += [(entry.owner, "")] * (entry.owner_member == member)
        elif (entry.kind == "note" or entry.kind == "dissent") and entry.member == member:
            said.append((entry.name, entry.text))
    return _Redactor({name for name, _ in said}, (text for _, text in said))
