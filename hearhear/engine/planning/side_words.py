"""What debaters call the sides in other languages. In French, "con" is an insult."""

import re

from hearhear.engine.state.plan import Side
from hearhear.i18n import ENGLISH, current_locale, in_language, pgettext

SIDE_WORDS = {
    "ar|arabic|العربية": ("مؤيد", "معارض"),
    "hi|hindi|हिन्दी|हिंदी": ("पक्ष", "विपक्ष"),
    "it|italian|italiano": ("Pro", "Contro"),
    "ko|korean|한국어": ("찬성", "반대"),
    "nl|dutch|nederlands": ("Voor", "Tegen"),
    "pl|polish|polski": ("Za", "Przeciw"),
    "ru|russian|русский": ("За", "Против"),
    "tr|turkish|türkçe": ("Lehte", "Aleyhte"),
    "uk|ukrainian|українська": ("За", "Проти"),
    "zh|chinese|繁體中文": ("正方", "反方"),  # Only Simplified Chinese has a catalogue.
}
"""Pro and Con in languages that have no catalogue, by the language's code and names."""


def labelled_in(language: str | None, side: Side) -> Side:
    """One of a format's own sides. A label that has no translation is left in English."""
    english = side.english_label or side.label
    with in_language(language):
        if current_locale() == ENGLISH:
            label = _from_table(language or "").get(english, english)
        else:
            label = str(pgettext("side", english))
    source = "" if label == english else english
    return side.model_copy(update={"label": label, "english_label": source})


def _from_table(language: str) -> dict[str, str]:
    code, *rest = re.split(r"[\s_(),-]+", language.casefold())
    words = {code, *(word for word in rest if len(word) > 2)}
    for names, (pro, con) in SIDE_WORDS.items():
        if words.intersection(names.split("|")):
            return {"Pro": pro, "Con": con}
    return {}
