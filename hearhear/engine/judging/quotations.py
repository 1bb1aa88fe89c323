"""Looks up a judge's quotations in the speeches, and drops those that are not there."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial

from hearhear.engine.judging.anonymiser import Anonymiser
from hearhear.engine.judging.attribution import credited_side
from hearhear.engine.state.log import Log, Note, Question, Quotation, Speech
from hearhear.engine.state.plan import Plan
from hearhear.engine.text.prose import addresses, with_known_links

DROPPED = "[…]"

_MARKS = "\"'“”„‟‘’‚‛«»‹›「」『』＂ʼ"
_LABEL = re.compile(r"\[[A-Z]\d?\]")
# A reader, and so a judge, does not see Markdown's marks or a link's address.
_FOLDED = str.maketrans(dict.fromkeys(_MARKS, "'") | dict.fromkeys("*_`~[]\\#>", ""))
_LINK_TARGET = re.compile(r"(?<=\])\(https?://(?:[^\s()]|\([^\s()]*+\))++\)")
_BOLD = r"(?<![\w*])\*{2,}+(?=\S)|(?<=[^\s*])\*{2,}+(?!\w)"  # Unlike 2**10.
_MARKDOWN = re.compile(rf"{_BOLD}|\]{_LINK_TARGET.pattern}|\[(?=[^\[\]]*+\]\(http)")
# A double mark that is never closed quotes the rest of its paragraph.
_UNTIL = r"((?:(?!\n\n).)*?)(?:[{}]|(?=\n\n)|\Z)"
_QUOTED = re.compile(
    "|".join(
        [
            r'(?<!\d)["＂]' + _UNTIL.format('"”＂'),
            "[“”‟]" + _UNTIL.format('”“"'),
            "„" + _UNTIL.format('“”"'),
            "«" + _UNTIL.format("»"),
            "»" + _UNTIL.format("«»"),
            "「" + _UNTIL.format("」"),
            "『" + _UNTIL.format("』"),
            r"‹([^‹›\n]+)›",
            r"‚([^‚‘’\n]+)[‘’]",
            # Single marks double as apostrophes: "the '90s", "[A]'s", "teachers' pay".
            r"(?<![0-9A-Za-zÀ-ԯ\]).!?])['‘](?!\d\ds|\s)([^\n]{1,600}?)(?<=\S)['’](?![0-9A-Za-zÀ-ԯ])",
            r"^[ \t]*>+[ \t]*([^\n]+)",
        ]
    ),
    re.DOTALL | re.MULTILINE,
)


def quoted_spans(prose: str) -> Iterator[tuple[int, int, str]]:
    """Each stretch of `prose` that is set as a quotation, and the words inside its marks."""
    for found in _QUOTED.finditer(prose):
        words = found[found.lastindex or 0]
        if any(character.isalnum() for character in words):
            # A sentence's own comma or full stop is often set inside the marks.
            yield found.start(), found.end(), words.strip().rstrip(".,，。")


def locate(words: str, text: str) -> tuple[int, int] | None:
    """Where `words` stand in `text`, forgiving case, spacing, Markdown and quotation marks."""
    wanted = _fold(_LINK_TARGET.sub("", words)).strip("'")
    text = _LINK_TARGET.sub(lambda target: " " * len(target[0]), text)
    if not any(character.isalnum() for character in wanted) or wanted not in _fold(text):
        return None
    folded = [_fold(character) for character in text]
    origins = [index for index, piece in enumerate(folded) for _ in piece]
    haystack, at = "".join(folded), -1
    while (at := haystack.find(wanted, at + 1)) >= 0:
        start, end = origins[at], origins[at + len(wanted) - 1] + 1
        if not _inside_word(text, start) and not _inside_word(text, end):
            return start, end
    return None


def speech_quoted(words: str, speeches: Sequence[Speech]) -> Speech | None:
    """The first of `speeches` to hold `words`: a later one may only be repeating them."""
    return next((speech for speech in speeches if locate(words, speech.text)), None)


def _fold(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", text.translate(_FOLDED).casefold()).split())


def _inside_word(text: str, at: int) -> bool:
    """So that "legal" is not found in "illegal". Scripts without case have no such edges."""
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and at > 0 and all(c.isdigit() or c.lower() != c.upper() for c in pair)


class QuotationChecker:
    """Checks the quotations in what a judge wrote, and counts those found and dropped."""

    def __init__(self, plan: Plan, log: Log, anonymiser: Anonymiser) -> None:
        self._plan, self._log, self._anonymiser = plan, log, anonymiser
        self._texts: Sequence[str] = [
            *(entry.text for entry in log if isinstance(entry, Speech | Note | Question)),
            plan.topic,
            plan.options.context,
            *(side.claim for side in plan.sides),
        ]
        self._stages = {_fold(entry.stage) for entry in log if isinstance(entry, Speech)}
        self._links = addresses(text for text in self._texts if "://" in text or "www." in text)
        self.verified = 0
        self.dropped = 0

    def quotation(self, words: str, speech: Speech | None) -> Quotation | None:
        """`words`, if they are in the speech that they are credited to."""
        if not words.strip():
            return None
        original = self._count(self._original(words, speech.text) if speech else None)
        return Quotation(speech=speech.number, text=original) if speech and original else None

    def prose(self, text: str, *, labelled: bool = True) -> str:
        """`text` with real names for labels, and without a quotation or link that nobody gave."""
        text = with_known_links(text, self._links)
        # A judge that brackets its labels does not also write them bare.
        unmask = partial(self._anonymiser.unmask, bare=labelled and not _LABEL.search(text))
        pieces, done = [], 0
        for start, end, words in quoted_spans(text):
            pieces.append(unmask(text[done:start]))
            side = credited_side(self._plan, self._log, pieces[-1], unmask(text[end : end + 80]))
            original = self._inline(words, side)
            pieces.append(text[start:end].replace(words, original, 1) if original else DROPPED)
            done = end
        return "".join([*pieces, unmask(text[done:])]).strip()

    def _inline(self, words: str, side: str | None) -> str | None:
        if words.strip("[]") in self._anonymiser.side_labels.values():
            return self._anonymiser.unmask(f"[{words.strip('[]')}]")
        if _fold(words) in self._stages:
            return words
        own = (each.text for each in self._log if isinstance(each, Speech) and each.side == side)
        found = (self._original(words, text) for text in (own if side else self._texts))
        return self._count(next(filter(None, found), None))

    def _count(self, original: str | None) -> str | None:
        self.verified += original is not None
        self.dropped += original is None
        return original

    def _original(self, words: str, text: str) -> str | None:
        """The judge read `text` masked; the reader gets it as it was written."""
        masked = self._anonymiser.mask(text)
        span = locate(words, masked)
        if span is None:
            return None
        start, end = span
        for name_start, name_end, label in self._anonymiser.masked_spans(text):
            growth = name_end - name_start - len(label)
            if start > name_start:
                start = start + growth if start >= name_start + len(label) else name_start
            if end > name_start:
                end = max(end + growth, name_end)
        return " ".join(_MARKDOWN.sub("", text[start:end]).split())


def vetted(plan: Plan, log: Log, prose: str) -> str:
    """Checks the quotations of a judge that saw sides by name, not by letter."""
    return QuotationChecker(plan, log, Anonymiser(plan, log)).prose(prose, labelled=False)
