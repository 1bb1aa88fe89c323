"""What debaters call Pro and Con in other languages. In French, "con" is an insult."""

import re

SIDE_WORDS = {
    "ar|arabic|العربية": ("مؤيد", "معارض"),
    "de|german|deutsch": ("Pro", "Contra"),
    "es|spanish|español|espanol|castellano": ("A favor", "En contra"),
    "fr|french|français|francais": ("Pour", "Contre"),
    "hi|hindi|हिन्दी|हिंदी": ("पक्ष", "विपक्ष"),
    "it|italian|italiano": ("Pro", "Contro"),
    "ja|japanese|日本語": ("肯定側", "否定側"),
    "ko|korean|한국어": ("찬성", "반대"),
    "nl|dutch|nederlands": ("Voor", "Tegen"),
    "pl|polish|polski": ("Za", "Przeciw"),
    "pt|portuguese|português|portugues": ("A favor", "Contra"),
    "ru|russian|русский": ("За", "Против"),
    "tr|turkish|türkçe": ("Lehte", "Aleyhte"),
    "uk|ukrainian|українська": ("За", "Проти"),
    "zh|chinese|mandarin|中文|简体中文|繁體中文": ("正方", "反方"),
}
"""By the language's code and names."""


def side_labels(language: str | None) -> dict[str, str]:
    """By the ids `pro` and `con`. Empty for English, and for a language that is not listed."""
    code, *rest = re.split(r"[\s_(),-]+", (language or "").casefold())
    words = {code, *(word for word in rest if len(word) > 2)}
    for names, (pro, con) in SIDE_WORDS.items():
        if words.intersection(names.split("|")):
            return {"pro": pro, "con": con}
    return {}
