"""Replaces names with labels for the judge: [A], [B], or [A1] where a side has several."""

import re
from collections.abc import Iterator
from functools import cached_property

from hearhear.engine.state.log import Casting, Log, Note, Question, Speech
from hearhear.engine.state.plan import TIE, Plan

# No I, which is a word, and no N, which marks the speakers who take no side.
_LETTERS = "ABCDEFGHJKLMPQRSTUVWXYZ"
_HIDDEN = "[name]"
_MENTION = r"<@[!&]?\w+(?:\|[^>]*)?>"
_MODEL_FAMILY = re.compile(
    r"gpt|claude|gemini|gemma|llama|mistral|qwen|deepseek|grok|smollm", re.IGNORECASE
)
_NOT_A_NAME = re.compile(
    r"is|it|no|of|to|in|we|or|if|as|on|be|are|yes|they|should"
    r"|the|and|for|not|but|you|this|that|pro|con|mrs|miss|sir|prof|professor|doctor|van|von|del"
    r"|team|side|speaker|judge|prime|minister|deputy|leader|member|whip|government|opposition"
    r"|delegate|advocate|expert|observer",
    re.IGNORECASE,
)
# Scripts written without spaces have no word edges, so only spaced letters count as a neighbour.
_LETTER = r"[0-9A-Za-z\u00c0-\u052f]"
_SIDE_WORD = r"(?:[Ss]ide|[Tt]eam|[Ss]peaker|[Dd]ebater|Seite|[Ll]ado|[Cc]ôté|[Cc]amp|[Ll]ato)"
_LETTERED = re.compile(
    r"plan|option|vitamin|grade|type|class|exhibit|series|model|phase|hepatitis|gen|generation",
    re.IGNORECASE,
)
# What may follow the label A at the start of a sentence, but not the article.
_AFTER_A = re.compile(
    r"[’']s\b|[,:;.)]| (?:and|or|is|was|has|had|did|does|won|wins|lost|loses|never|also|made|makes"
    r"|gave|gives|took|takes|said|says|left|should|could|(?:argue|claim|show|fail|answer)[e]?[sd])\b"
    r"| \w+ed (?:that|the|a|an|to|it|its|on|with|no|more)\b"
)


class Anonymiser:
    """The labels of one reading. `turn` is the index of the side that becomes [A]."""

    def __init__(self, plan: Plan, log: Log, turn: int = 0) -> None:
        self._plan, self._log = plan, log
        self.sides = plan.sides[turn:] + plan.sides[:turn]
        self.side_labels = {side.id: _LETTERS[n] for n, side in enumerate(self.sides)}
        self._speeches = [entry for entry in log if isinstance(entry, Speech)]
        self.seat_labels = self._label_seats()

    def side(self, label: str) -> str:
        """The id behind a side's label. A tie stays a tie."""
        return next((side for side, each in self.side_labels.items() if each == label), TIE)

    def mask(self, text: str) -> str:
        return self._names.sub(self._label_for, text) if self._may_name_anyone(text) else text

    def hide(self, text: str) -> str:
        """As `mask`, but with no labels, so that every reading gets the same text."""
        return self._names.sub(_HIDDEN, text) if self._may_name_anyone(text) else text

    def _may_name_anyone(self, text: str) -> bool:
        """Most texts name nobody, and a plain search says so much sooner than the pattern."""
        return "<@" in text or any(name in text for name in self._replacements)

    def masked_spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Where `mask` changes `text`, and to what."""
        for found in self._names.finditer(text):
            yield found.start(), found.end(), self._label_for(found)

    def unmask(self, prose: str, *, bare: bool = True) -> str:
        """The judge's words with real names for labels, however it chose to write those.

        With `bare`, a letter on its own may be a label too.
        """
        names = self._real_names
        if not names:
            return prose
        label = "|".join(sorted(names, key=len, reverse=True))
        written = (
            rf"(?:\b{_SIDE_WORD} )?\[(?:{_SIDE_WORD} )?({label})\]"
            rf"|\b{_SIDE_WORD} ({label})\b"
            rf"|(?<!{_LETTER})(?<![-./°])(?<!\d )({label})(?!{_LETTER}|[-+#&/]|\.\w)"
        )

        def name(found: re.Match[str]) -> str:
            if found[3] and not (bare and self._is_label(found)):
                return found[0]
            return names[found[1] or found[2] or found[3]]

        return re.sub(written, name, prose)

    def _is_label(self, letter: re.Match[str]) -> bool:
        """A bare letter may be the article, or part of the debate's own "Plan B"."""
        before, after = letter.string[: letter.start()], letter.string[letter.end() :]
        if word := re.search(r"\w+ $", before):
            if _LETTERED.fullmatch(word[0].strip()):
                return False
            return not re.search(rf"\b(?i:{word[0]}){letter[0]}\b", self._said)
        return letter[0] != "A" or not after or _AFTER_A.match(after) is not None

    def _label_seats(self) -> dict[str, str]:
        spoke = {speech.seat for speech in self._speeches}
        labels = {}
        for side, letter in [*self.side_labels.items(), (None, "N")]:
            seats = [
                seat.id
                for seat in self._plan.seats
                if seat.side == side and (side or seat.id in spoke)
            ]
            for n, seat in enumerate(seats, 1):
                labels[seat] = letter if side and len(seats) == 1 else f"{letter}{n}"
        return labels

    def _names_of(self, id: str) -> list[str]:
        """The last is the name that the audience knows."""
        seat = self._plan.seat(id)
        spoken = [speech.speaker for speech in self._speeches if speech.seat == id]
        cast = [
            each.names[id] for each in self._log if isinstance(each, Casting) and id in each.names
        ]
        return [seat.persona.name, *cast, *([seat.human.name] if seat.human else []), *spoken]

    @cached_property
    def _real_names(self) -> dict[str, str]:
        """By label."""
        return {label: self._names_of(seat)[-1] for seat, label in self.seat_labels.items()} | {
            label: self._plan.side(side).label for side, label in self.side_labels.items()
        }

    @cached_property
    def _said(self) -> str:
        return "\n".join([self._plan.topic, *(speech.text for speech in self._speeches)])

    @cached_property
    def _replacements(self) -> dict[str, str]:
        plan = self._plan
        people = [(note.name, _HIDDEN) for note in self._log if isinstance(note, Note | Question)]
        for seat, label in self.seat_labels.items():
            people += [(name, f"[{label}]") for name in dict.fromkeys(self._names_of(seat))]
        found: dict[str, str] = {}
        for name, label in people:
            for part in re.findall(r"[^\W\d_]{3,}", name):
                # "Lovelace" alone is still a name; "Rose" is not, where speeches also say "rose".
                if part.istitle() and not _mentions(self._said, part.lower()):
                    found[part] = label if found.get(part, label) == label else _HIDDEN
        found |= {name.strip(): label for name, label in people}
        models = {seat.model for seat in plan.seats} | {each.model for each in self._speeches}
        found |= {name: _HIDDEN for model in models if model for name in _model_names(model)}
        # A country, or a name that the topic is about, is subject matter.
        # A title that bills both speakers, "Ann v Bo", is not.
        billed = {label for name, label in found.items() if _mentions(plan.topic, name)}
        topic = "" if len(billed - {_HIDDEN}) > 1 else plan.topic
        subject = " ".join([topic, *(f"{side.label} {side.claim}" for side in plan.sides)])
        return {
            spelling: label
            for name, label in found.items()
            if len(name) > 1
            and not _NOT_A_NAME.fullmatch(name)
            and not _mentions(subject.lower(), name.lower())
            for spelling in _spellings(name)
        }

    @cached_property
    def _names(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._replacements, key=len, reverse=True)))
        return re.compile(rf"{_MENTION}|@?(?<!{_LETTER})({names or '(?!)'})(?!{_LETTER})")

    def _label_for(self, found: re.Match[str]) -> str:
        return self._replacements.get(found[1], _HIDDEN)


def _mentions(text: str, word: str) -> bool:
    if word not in text:
        return False
    return re.search(rf"(?<!{_LETTER}){re.escape(word)}(?!{_LETTER})", text) is not None


def _spellings(name: str) -> set[str]:
    """One word in small letters is left alone: "Will" is a name, and "will" is not."""
    spellings = {name, name.upper(), name.title()}
    return spellings if name.isalpha() else spellings | {name.lower()}


def _model_names(spec: str) -> set[str]:
    name = spec.partition(":")[2].rpartition("/")[2]
    names = {spec, name} if re.search(r"[\d-]", name) else {spec}
    if family := _MODEL_FAMILY.search(name):
        brands = {"gpt": {"ChatGPT"}, "deepseek": {"DeepSeek"}, "smollm": {"SmolLM", "SmolLM2"}}
        names |= {family[0], *brands.get(family[0].lower(), ())}
    return names
