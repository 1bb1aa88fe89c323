"""Reads plain text and Markdown in which each speech begins with `Name:`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from hearhear.transcripts.labels import TIME, Label, read_label
from hearhear.transcripts.sides import key, side_named
from hearhear.transcripts.transcript import CON, NO_SIDE, PRO, ImportedSpeech, Transcript

_TOPIC_KEYS = (
    "topic", "motion", "resolution", "resolved", "question", "subject", "title", "debate",
    "sujet", "thema", "tema", "stelling", "тема", "辩题", "論題", "논제",
)  # fmt: skip
_JUDGES = ("judge", "judges", "adjudicator")
_RESULT_KEYS = ("winner", "result", "decision", "verdict", "reason for decision", "rfd")
_CONTEXT_KEYS = ("context", "background", "info slide", "infoslide")
# Words that people put before a colon without naming a speaker.
_NOT_A_NAME = re.compile(
    "(?:(?:my|our|the|first|second|third|final|key|main|in|for) )*(?:"
    + "|".join((*_TOPIC_KEYS, *_CONTEXT_KEYS))
    + "|date|time|venue|location|format|event|participants|speakers|transcript|winner|result|note"
    "|source|reference|example|point|argument|contention|claim|reason|fact|evidence|premise|impact"
    "|conclusion|summary|rebuttal|response|answer|definition|round|opening|closing|quote|edit|ps"
    "|first(?:ly)?|second(?:ly)?|third(?:ly)?|finally|lastly|again|remember|short|tl;dr"
    r")s?(?: #?\w| \d+| one| two| three)?"
)
# A full stop after anything but an initial or a title such as "Prof."
_SENTENCE_END = re.compile(r"(?:\w{5}|\b[a-z]{4})\. ")
_PLAIN_NAME = re.compile(r"(?:[^\W\d]|[ '’-]){2,}|speaker \d+")
_ONLY_A_TIME = re.compile(rf"\s*+{TIME}\s*")
_DIVIDER = re.compile(r"#+ .*|[-=*_]{3,}|[*_\[]*+round \w++[*_\]:]*|", re.IGNORECASE)
_LINE_TIME = re.compile(rf"^\s*+(?=[\[(]|\d\d:\d\d:\d\d){TIME}\s*")
_ADDRESSES_SOMEONE = re.compile(r"\b(?:[Yy]our?|[Tt]hanks)\b|[?？]")

Line = tuple[str, Label | None]


def read_dialogue(text: str, known: Collection[str], *, both_named: bool) -> Transcript:
    """`known` holds names that are certainly speakers. `both_named`: it covers both sides."""
    lines = list(_labelled(text))
    if all(_NOT_A_NAME.fullmatch(key(each.name)) for _, each in lines if each and each.marked):
        lines = list(_labelled(re.sub(r"(?m)^> ?", "", text)))  # It is all one block quotation.
    lines, teams = _without_team_lists(_without_parties(lines))
    speakers = _speakers(
        lines,
        {key(name) for name in known} | teams.keys(),
        both_named or {PRO, CON} <= set(teams.values()),
    )
    lines = _without_result(lines, speakers)
    guests = _guests(lines, speakers)
    teams |= dict.fromkeys(guests, NO_SIDE)
    speakers |= guests
    header: list[Line] = []
    turns: list[tuple[Label, list[str]]] = []
    headings: list[str] = []
    for line, label in lines:
        if label and key(label.name) in speakers:
            _add_turn(turns, label)
        elif turns:
            turns[-1][1].append(_LINE_TIME.sub("", line))
            headings += [label.name] if label and _looks_like_a_person(label) else []
        else:
            header.append((line, label))
    return replace(_from_header(header), speeches=_speeches(turns, teams), headings=tuple(headings))


def read_turns(named: Iterable[tuple[str, str]]) -> Transcript:
    """For a file that keeps names and texts apart. A text without a name continues the last."""
    lines: list[Line] = []
    for name, text in named:
        if text.strip() and (name or lines):
            label = _label_of(name) if name else lines[-1][1]
            lines.append(("", label and replace(label, rest=text.strip())))
    turns: list[tuple[Label, list[str]]] = []
    for _, label in _without_parties(lines):
        if label:
            _add_turn(turns, label)
    return Transcript(_speeches(turns, {}))


def read_header(text: str) -> Transcript:
    """The topic and context, from the lines above a chat or a table."""
    return _from_header(list(_labelled(text)))


def _label_of(name: str) -> Label:
    label = read_label(f"{name.rstrip(': ')}:")
    if label and not label.rest and (label.side is not None or label.affiliated):
        return label
    return Label(name.strip(": "), "", None, "", affiliated=False, marked=True)


def _add_turn(turns: list[tuple[Label, list[str]]], label: Label) -> None:
    """Lines that one speaker says in a row are one speech."""
    if turns and key(turns[-1][0].name) == key(label.name):
        turns[-1][1].append(label.rest)
    else:
        turns.append((label, [label.rest]))


def _speeches(
    turns: Iterable[tuple[Label, list[str]]], sides: dict[str, str]
) -> tuple[ImportedSpeech, ...]:
    speeches = (
        ImportedSpeech(label.name, _body(body), sides.get(key(label.name), label.side), label.stage)
        for label, body in turns
    )
    return tuple(said for said in speeches if said.text)


def _labelled(text: str) -> Iterator[Line]:
    fenced = False
    for line in text.split("\n"):
        fenced ^= line.lstrip().startswith("```") and line.count("```") == 1
        if fenced:
            yield line, None
        elif not _ONLY_A_TIME.fullmatch(line):
            label = read_label(line)
            yield line, label if label and (label.marked or _is_heading(line, label)) else None


def _is_heading(line: str, label: Label) -> bool:
    """True for a line such as `## Ann`, but not for the last words of a wrapped sentence."""
    return not line.rstrip().endswith((".", ",")) and (
        line.strip() != label.name or line[0].isupper()
    )


def _without_parties(lines: list[Line]) -> list[Line]:
    """Beside `Bo (Lab)`, the tag in `Ann (Con)` is a party, unless someone else is marked Pro."""
    labels = [label for _, label in lines if label and label.marked]
    tagged = any(label.affiliated and _is_proper(label.name) for label in labels)
    if not tagged or {PRO, CON} <= {label.side for label in labels}:
        return lines
    return [
        (line, replace(label, side=None))
        if label and label.side and side_named(label.name) is None
        else (line, label)
        for line, label in lines
    ]


def _guests(lines: Sequence[Line], speakers: set[str]) -> set[str]:
    """People who speak without a side, as `Wilhelmina Okoro:` does between two debaters.

    Such a label has words that address someone, or is a full name and not one of several headings.
    """
    words = set(re.findall(r"\w+", " ".join(line for line, _ in lines)))
    # Where the debaters themselves go unnamed, `Public Health:` is far likelier to be a heading.
    named = any(side_named(name) is None for name in speakers)
    others: list[list[Label]] = [[]]  # Above the speeches, and then within each.
    for _, label in lines:
        if label and key(label.name) in speakers:
            others.append([])
        elif label and label.marked:
            others[-1].append(label)
    return {
        key(label.name)
        for position, labels in enumerate(others)
        for label in labels
        if _looks_like_a_person(label)
        and words.isdisjoint(part.lower() for part in label.name.split() if part.istitle())
        and (
            (_speaks(label.rest, named=named) and (position or label.rest[-1] != "?"))
            or (named and position and len(labels) == 1 and " " in label.name)
        )
    }


def _speaks(words: str, *, named: bool) -> bool:
    return bool(
        _ADDRESSES_SOMEONE.search(words) or (named and re.search(r"\b(?:I|[Mm]y)\b", words))
    )


def _looks_like_a_person(label: Label) -> bool:
    named = _is_proper(label.name) and not _NOT_A_NAME.fullmatch(key(label.name))
    return label.marked and named and not label.rest[:1].islower()


def _without_team_lists(lines: Sequence[Line]) -> tuple[list[Line], dict[str, str]]:
    """Removes lines such as `Pro: Ann, Bo`, and returns the side that they give each name."""
    names = {key(label.name) for _, label in lines if label}
    kept: list[Line] = []
    teams: dict[str, str] = {}
    for line, label in lines:
        side = side_named(label.name) if label else None
        people = [key(name) for name in re.split(r",|&| and ", label.rest)] if label else []
        if (
            side is not None
            and people
            and all(n in names and side_named(n) is None for n in people)
        ):
            teams |= dict.fromkeys(people, side)
        else:
            kept.append((line, label))
    return kept, teams


def _without_result(lines: list[Line], speakers: set[str]) -> list[Line]:
    """Drops a result written below the last speech, so that it cannot sway our judge."""
    labels = [(n, label) for n, (_, label) in enumerate(lines) if label]
    debaters = [(n, each) for n, each in labels if key(each.name) in speakers and each.side != ""]
    names = {word for _, each in debaters for word in (*key(each.name).split(), each.side or "tie")}
    for n, label in labels:
        if debaters and n > debaters[-1][0]:
            # "Result: empty shops." is an argument. A heading, or a line with a name, is not.
            rules = not label.marked or not names.isdisjoint(re.findall(r"\w+", key(label.rest)))
            if key(label.name) in _JUDGES or (key(label.name) in _RESULT_KEYS and rules):
                return lines[:n]
    return lines


def _speakers(lines: Sequence[Line], known: set[str], both_named: bool) -> set[str]:
    """The labels that are people, such as `Ann:`, and not headings, such as `Example:`."""
    labels = [label for _, label in lines if label]
    roles = {key(each.name) for each in labels if side_named(each.name) in (PRO, CON)}
    sure = {key(each.name) for each in labels if each.side is not None or _is_in(each.name, known)}
    turns = Counter(key(label.name) for label in labels if label.marked)
    spoken = " ".join(label.rest if label and label.marked else line for line, label in lines)
    words = set(re.findall(r"\w+", spoken))
    likely = {
        key(label.name)
        for label in labels
        if label.marked and _could_be_a_name(label.name, turns[key(label.name)], words)
    }
    first = next((label for line, label in lines if line.strip()), None)
    titled = first and turns[key(first.name)] == 1 and not first.rest.endswith((".", "!"))
    if first and titled and len(likely | sure) > 2:
        likely.discard(key(first.name))
    proper = {key(label.name) for label in labels if _is_proper(label.name)}
    regulars = {
        name for name in likely & proper if turns[name] > 1 and words.isdisjoint(name.split())
    }
    order = [key(label.name) for label in labels if key(label.name) in sure | likely]
    # Where people with names open the debate, "Pro:" and "Con:" are a list in a speech.
    by_name = len(regulars - sure) > 1 and order[0] in regulars - sure
    sided = {key(each.name) for each in labels if each.side}
    if {PRO, CON} <= {each.side for each in labels} and sure & known <= sided and not by_name:
        # Beside "Ann (Pro):", a name that recurs may be her partner's.
        return sure if sided <= roles else sure | regulars
    # If a given name is misspelt, keep every candidate, so that the error can list them.
    if not both_named or not all(any(_is_in(e.name, {name}) for e in labels) for name in known):
        return sure | likely
    sure -= roles - known
    regulars -= roles
    return sure | regulars | set(_interjecting(order, sure))


def _is_in(name: str, known: set[str]) -> bool:
    """Whether `name` is known in full, or by its first or last name."""
    return key(name) in known or (_is_proper(name) and not known.isdisjoint(key(name).split()))


def _is_proper(name: str) -> bool:
    parts = name.split()
    capitalised = not any(part[0].islower() for part in parts)
    return len(parts) <= 3 and capitalised and _PLAIN_NAME.fullmatch(key(name)) is not None


def _interjecting(order: Sequence[str], sure: set[str]) -> Iterator[str]:
    """Once the debaters are known, another label is a person if it opens the debate, or if the
    debater whom it broke in on is named again. Otherwise it is a heading within a speech."""
    before = None
    between: list[str] = []
    for name in order:
        if name in sure:
            yield from between if before in (None, name) else ()
            before, between = name, []
        else:
            between.append(name)


def _could_be_a_name(name: str, turns: int, words: Collection[str]) -> bool:
    parts = name.split()
    if len(parts) > 4 or _SENTENCE_END.search(name) or _NOT_A_NAME.fullmatch(key(name)):
        return False
    if turns > 1:
        return True
    capitalised = not parts[0][0].islower() and not parts[-1][0].islower()
    ordinary = all(part.lower() in words for part in parts)
    return not ordinary and (capitalised or (len(parts) == 1 and name.islower()))


def _body(lines: list[str]) -> str:
    """Joins a speech's lines, without any heading or rule before the next speaker."""
    while len(lines) > 1 and _DIVIDER.fullmatch(lines[-1].strip()):
        lines.pop()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip()


def _from_header(header: Sequence[Line]) -> Transcript:
    """Reads the topic and context from above the speeches. A title stands in for a topic."""
    fields: dict[str, list[str]] = {}
    title, field = "", None
    for line, label in header:
        if label and label.marked and _NOT_A_NAME.fullmatch(key(label.name)):
            field = key(label.name)
            fields[field] = [label.rest] if label.rest else []
        elif field and (field in _CONTEXT_KEYS or not fields[field]):
            fields[field] += [line] if fields[field] or line.strip() else []
        else:
            title = title or line.strip("#*_=- \t")
    texts = {name: "\n".join(lines).strip() for name, lines in fields.items()}
    return Transcript(
        speeches=(),
        topic=next(filter(None, map(texts.get, _TOPIC_KEYS)), title).strip("*_ "),
        context=next(filter(None, map(texts.get, _CONTEXT_KEYS)), ""),
    )
