"""Counts words, in scripts without spaces too."""

import math
import re
from fractions import Fraction

# What a character is worth, so that a limit allows about the same time to speak in any language.
_UNSPACED = {
    r"\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af": Fraction(3, 5),  # Han
    r"\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f": Fraction(1, 3),  # Kana
    r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff": Fraction(1, 5),  # Thai, Lao, Burmese, Khmer
}
_BREAK = re.compile(r"[\s—…，。、；：！？]+")


def count_words(text: str) -> int:
    """A dash, a bullet or an emoji on its own is no word."""
    words = Fraction()
    for script, worth in _UNSPACED.items():
        text, characters = re.subn(f"[{script}]", " ", text)
        words += characters * worth
    return math.ceil(words) + sum(any(map(str.isalnum, piece)) for piece in _BREAK.split(text))
