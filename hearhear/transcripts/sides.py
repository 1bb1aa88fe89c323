"""Decides who argued which side. It never guesses from the order of speaking."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from hearhear.engine.errors import InputError
from hearhear.engine.planning.side_words import SIDE_WORDS
from hearhear.i18n import _
from hearhear.transcripts.transcript import CON, NO_SIDE, PRO, Transcript

_ROLES = {
    PRO: "pro|for|aff|affirmative|prop|proposition|proposer|proponent|gov|government|in favou?r"
    "|member (?:of|for) (?:the )?government|(?:deputy )?prime minister|[12]a[cr]"
    "|pour|a favor|肯定側",
    CON: "con|contra|against|neg|negative|opp|opposition|opposer|opponent"
    "|member (?:of|for) (?:the )?opposition|(?:deputy )?leader of the opposition|[12]n[cr]|kontra"
    "|contre|en contra|否定側",
    NO_SIDE: "moderator|mod|chair|chairman|chairwoman|chairperson|host|judge|adjudicator|audience"
    "|(?:madam|mr|mister) (?:chair|chairman|speaker|president)"
    "|audience member|timekeeper|narrator|announcer|no side"
    "|moderatorin|moderadora?|moderat(?:eur|rice|ore)|модератор|主持人|司会|사회자",
}
_FOREIGN = {
    side: "".join(f"|{words[n].casefold()}" for words in SIDE_WORDS.values())
    for n, side in enumerate((PRO, CON))
}
_QUALIFIER = r"(?:the|team|side|speaker|whip|motion|first|second|third|1st|2nd|3rd|\d)"
_ROLE_PATTERNS = {
    side: re.compile(
        rf"(?:{_QUALIFIER} )*(?:{words}{_FOREIGN.get(side, '')})(?: {_QUALIFIER}|\d|[一二三四]辩)*"
    )
    for side, words in _ROLES.items()
}


class SidesUnclear(InputError):
    def __init__(self, file: str, speakers: Sequence[str], unplaced: Sequence[str]) -> None:
        super().__init__(
            _(
                "I can't tell from {file} which side these took: {speakers}. Name every "
                "debater with --pro NAME and --con NAME.",
                speakers=_listed(unplaced),
                file=file,
            ),
            "pro",
        )
        self.speakers = tuple(speakers)
        self._given = (file, speakers, unplaced)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """It is raised in a child process, and so must survive pickling."""
        return type(self), self._given


def key(name: str) -> str:
    """A name without case, accents or punctuation, so that two spellings compare equal."""
    letters = unicodedata.normalize("NFD", name.casefold().replace("’", "'"))
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(re.split(r"[\s.,]+", plain)).strip()


def side_named(words: str) -> str | None:
    """The side that a word such as "Affirmative" stands for."""
    plain = key(words)
    return next((side for side, role in _ROLE_PATTERNS.items() if role.fullmatch(plain)), None)


def with_sides(
    transcript: Transcript, file: str, pro: Sequence[str], con: Sequence[str]
) -> Transcript:
    """Gives every speech a side. The user's names in `pro` and `con` override the file."""
    names = {key(said.speaker): said.speaker for said in reversed(transcript.speeches)}
    speakers = list(dict.fromkeys(names[key(said.speaker)] for said in transcript.speeches))
    chosen = _chosen(speakers, file, pro, con)
    if chosen and {side.id for side in transcript.sides} - {PRO, CON}:
        raise InputError(
            _("{file} has sides of its own. Leave out --pro and --con.", file=file), "pro"
        )
    stated = {key(s.speaker): s.side for s in reversed(transcript.speeches) if s.side is not None}
    sides = stated | chosen
    unplaced = [name for name in speakers if key(name) not in sides]
    lacking = {PRO, CON} - set(sides.values())
    if len(unplaced) == 1 and len(lacking) == 1:
        sides[key(unplaced[0])] = lacking.pop()
    elif unplaced and len(speakers) > 1 and not (pro and con):
        raise SidesUnclear(file, speakers, unplaced)
    speeches = tuple(
        replace(
            said,
            speaker=names[key(said.speaker)],
            side=chosen.get(key(said.speaker), said.side or sides.get(key(said.speaker), NO_SIDE)),
        )
        for said in transcript.speeches
    )
    if len({said.side for said in speeches} - {NO_SIDE}) < 2:
        raise InputError(
            _(
                "{file} has speeches from fewer than two sides (speakers: {speakers}). Begin "
                "each speech with `Name:`, and name the sides with --pro NAME and --con NAME.",
                speakers=_listed(speakers),
                file=file,
            ),
            "file",
        )
    return replace(transcript, speeches=speeches)


def _chosen(
    speakers: Sequence[str], file: str, pro: Sequence[str], con: Sequence[str]
) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for side, names in ((PRO, pro), (CON, con)):
        for name in names:
            whole = [each for each in speakers if key(each) == key(name)]
            found = whole or [each for each in speakers if key(name) in key(each).split()]
            if len(found) != 1:
                raise InputError(
                    _(
                        '{option} "{name}" is not one speaker in {file}. Choose from: {speakers}.',
                        option=f"--{side}",
                        name=name[:60],
                        speakers=_listed(speakers),
                        file=file,
                    ),
                    side,
                )
            if chosen.setdefault(key(found[0]), side) != side:
                raise InputError(
                    _("{name} is named in both --pro and --con. Choose one.", name=found[0]), side
                )
    return chosen


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
