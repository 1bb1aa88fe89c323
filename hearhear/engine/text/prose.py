"""Cleans a model's prose: removes wrappers, unfinished sentences and invented links."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from hearhear.engine.values import Source

_CODE = re.compile(
    r"^[ \t]*(?P<fence>`{3,}|~{3,})[^\n`]*\n.*?(?:^[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)|`[^`\n]+`",
    re.DOTALL | re.MULTILINE,
)
_CLOSERS = r"[\"'”’“»«」』)\]*_]*"
_STOP = "[.!?…؟۔।։።]"
_SENTENCE_END = re.compile(
    rf"(?<!{_STOP}){_STOP}++{_CLOSERS}(?: ?\[\d+\])*(?=\s|\Z)|[。！？]+{_CLOSERS}"
    r"|^[ \t]*```+[ \t]*$",
    re.MULTILINE,
)
_NOT_AN_END = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|vs|approx|al|[A-Z])|\b\w\.\w|^\s*\d+)\.\Z", re.MULTILINE
)
_WRAPPING = re.compile(
    r"\s*(?:<speech\b[^>]*>|#{1,6} [^\n]*\n|\*\*[^*\n]{1,60}(?<![.!?])\*\*:?[ \t]*\n"
    r"|(?:(?:Sure|Certainly|Of course)[,.!] )?Here(?: is|['’]s) my (?:\w+ ){0,2}"
    r"(?:speech|statement|rebuttal|argument|opening|closing|counter)[^\n]{0,60}:[ \t]*\n)\s*"
)
_STAGE_LABEL = re.compile(
    r"\s*+\**+(?:my |pro |con |\w+['’]s )?(?:opening|closing|rebuttal|counter)"
    r"(?:[ -]?(?:speech|statement|argument|remarks))?(?: \([^()\n]{1,40}\))?\**:\**",
    re.IGNORECASE,
)
_ADDRESS = r"(?:https?://|www\.)(?:[^\s<>()\[\]\"“”«»|，。]|\([^\s()]*\))+"
_LINK = re.compile(
    rf"\[(?P<words>[^\[\]\n]*)\]\((?P<target>{_ADDRESS})[^)\n]*\)"
    rf"| ?\((?P<aside>{_ADDRESS})\)| ?<(?P<auto>{_ADDRESS})>| ?(?P<bare>{_ADDRESS})",
    re.IGNORECASE,
)
_CITATION = re.compile(r"( ?)\[(\d{1,3}(?:, ?\d{1,3})*)\](?!\()")
_TRAILING = ".,;:!?'*_"
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[^\W_]+")
_REPEATED_SHARE = 0.6


def unwrapped(text: str, *names: str) -> str:
    """Without a heading, a preamble, the transcript's markup, or a label made of `names`."""
    bare = text
    while wrapping := _WRAPPING.match(bare):
        bare = bare[wrapping.end() :]
    name = f"(?:{'|'.join(map(re.escape, filter(None, names))) or '(?!)'})"
    # A mid-sized model sometimes begins by reading out its own instructions.
    echo = (
        rf"\s*+(?:(?:Your|My) (?:seat|persona): {name}|{name} argues (?:by|from) [^.\n]{{1,60}})\."
    )
    while echoed := re.match(echo, bare):
        bare = bare[echoed.end() :]
    if speaker := re.match(rf"\s*+\**+{name}(?: ?[(,] ?{name}\)?)?\**+:\**+", bare):
        bare = bare[speaker.end() :]
    if label := _STAGE_LABEL.match(bare):
        bare = bare[label.end() :]
    bare = re.sub(r"(?m)^My (?:own )?speech:\n", "", bare)
    # After its speech, a model sometimes goes on to write the other side's, or the prompt's end.
    return (
        re.split(r"</speech>|\n<(?:speech\b|claim>)", bare, maxsplit=1)[0].strip() or text.strip()
    )


def whole_sentences(text: str, *, cut: bool) -> str:
    """A reply that was `cut` loses its unfinished sentence, if it has a finished one."""
    text = text.rstrip()
    if not cut:
        return text
    blocks = [found for found in _CODE.finditer(text) if found["fence"]]
    if blocks and blocks[-1].end() == len(text):
        fence, last_line = blocks[-1]["fence"], text.rpartition("\n")[2].strip()
        closed = last_line.startswith(fence) and not last_line.strip("`~")
        return text if closed else f"{text}\n{fence}"
    for end in reversed([found.end() for found in _SENTENCE_END.finditer(text)]):
        if not _NOT_AN_END.search(text, max(end - 12, 0), end):
            return text[:end]
    return text


def ends_whole(text: str) -> bool:
    return any(found.end() == len(text) for found in _SENTENCE_END.finditer(text))


def addresses(texts: Iterable[str]) -> set[str]:
    found = (address for text in texts for address in re.findall(_ADDRESS, text, re.IGNORECASE))
    return set(map(_canonical, found))


def with_known_links(text: str, known: Collection[str]) -> str:
    """Without the links whose address is not among `known`, which `addresses` gave."""
    if "://" not in text and "www." not in text.lower():
        return text

    def keep_or_drop(link: re.Match[str]) -> str:
        address = link["target"] or link["aside"] or link["auto"] or link["bare"]
        if link["target"]:
            words = _LINK.sub(keep_or_drop, link["words"])
            return f"[{words or address}]({address})" if _canonical(address) in known else words
        if _canonical(address) in known:
            return link[0]
        return address[len(address.rstrip(_TRAILING)) :] if link["bare"] else ""

    return _outside_code(text, lambda prose: _LINK.sub(keep_or_drop, prose))


def cited(text: str, offered: Sequence[Source]) -> tuple[str, tuple[Source, ...]]:
    """The sources that `text` cites, and `text` with those numbered from 1. Others are dropped."""
    used: dict[Source, int] = {}
    text = _renumbered(text, offered, lambda source: used.setdefault(source, len(used) + 1))
    return text, tuple(used)


def with_numbers_of(text: str, own: Sequence[Source], shared: Sequence[Source]) -> str:
    """Undoes `cited`, so that a number means one source throughout a transcript."""
    if not own or not set(own) <= set(shared):
        return text
    return _renumbered(text, own, lambda source: shared.index(source) + 1)


def repeats(text: str, earlier: Iterable[str]) -> bool:
    """Whether most runs of four words in `text` stand in one of the `earlier` speeches."""
    runs = set(_runs(text))
    shared = (len(runs.intersection(_runs(speech))) for speech in earlier)
    return bool(runs) and any(count >= _REPEATED_SHARE * len(runs) for count in shared)


def _runs(text: str) -> Iterable[tuple[str, ...]]:
    words = _WORD.findall(text.casefold())
    if 0 < len(words) < 4:
        return [tuple(words)]
    return zip(words, words[1:], words[2:], words[3:], strict=False)


def _canonical(address: str) -> str:
    return re.sub(r"(?i)^(https?://)?(www\.)?", "", address).rstrip(_TRAILING + "/")


def _renumbered(text: str, sources: Sequence[Source], number: Callable[[Source], int]) -> str:
    def renumber(citation: re.Match[str]) -> str:
        real = [n for n in map(int, citation[2].split(",")) if 1 <= n <= len(sources)]
        marks = "".join(f"[{number(sources[n - 1])}]" for n in real)
        return marks and citation[1] + marks

    return _outside_code(text, lambda prose: _CITATION.sub(renumber, prose))


def _outside_code(text: str, change: Callable[[str], str]) -> str:
    parts, done = [], 0
    for code in _CODE.finditer(text):
        parts += [change(text[done : code.start()]), code[0]]
        done = code.end()
    return "".join([*parts, change(text[done:])])
