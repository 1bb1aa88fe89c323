"""Turns text into search terms, so that both databases find the same debates in any script."""

import re
import unicodedata
from typing import NamedTuple

from Stemmer import Stemmer  # type: ignore[import-not-found]

# Accents, Hebrew's points, and Arabic's vowel marks, hamzas and tatweel.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670]")
# Unicode does not split these into a letter and a mark.
_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"\u0649": "\u064a", "\u06cc": "\u064a", "\u06a9": "\u0643"}
)
# Thai, kana and Han have no spaces, and Korean joins its words, so pairs of characters are terms.
_UNSPACED = "\u0e01-\u0e4e\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]{{1,60}})")
# "The", perhaps after "and", "in" or "for", is written as part of an Arabic word.
_ARTICLE = re.compile("^[\u0648\u0641]?(?:[\u0628\u0643]?\u0627\u0644|\u0644\u0644)(?=..)")
# Arabic's plural and feminine endings. Snowball's stemmer gives "car" and "cars" different stems.
_ENDING = re.compile("(?<=...)(?:\u0627[\u062a\u0646]|[\u0648\u064a]\u0646|[\u0629\u0647])$")
_MOST_WANTED = 100


class Term(NamedTuple):
    text: str
    prefix: bool
    """Any term that begins with it will do."""


def indexed(text: str) -> list[str]:
    """Each term once. None holds anything that a query could take for syntax."""
    stemmer, terms = Stemmer("english", 0), list[str]()
    for run, word in _words(text):
        terms += (
            [word, *_forms(word, stemmer)] if word else [run[n : n + 2] for n in range(len(run))]
        )
    return list(dict.fromkeys(terms))


def wanted(text: str) -> list[list[Term]]:
    """A debate matches if it has one term from each list."""
    stemmer, words = Stemmer("english", 0), list[list[Term]]()
    for run, word in _words(text):
        if word:
            bare, stem = _forms(word, stemmer)
            starts = [Term(each, prefix=len(each) > 1) for each in dict.fromkeys([word, bare])]
            words.append(starts + [Term(stem, prefix=False)] * (stem != bare))
        elif len(run) == 1:
            words.append([Term(run, prefix=True)])
        else:
            words += [[Term(run[n : n + 2], prefix=False)] for n in range(len(run) - 1)]
    return words[:_MOST_WANTED]


def _words(text: str) -> list[tuple[str, str]]:
    """Pairs of an unspaced run and a word, one of them empty, without case or accents."""
    distinct = " ".join(dict.fromkeys(text.split()))  # Less for the patterns to read.
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", distinct).casefold()).translate(_LETTERS)
    return list(dict.fromkeys(_WORD.findall(unicodedata.normalize("NFC", plain))))


def _forms(word: str, stemmer: Stemmer) -> tuple[str, str]:
    """The word without an Arabic article, and its stem."""
    bare = _ARTICLE.sub("", word)
    return bare, stemmer.stemWord(_ENDING.sub("", bare))
