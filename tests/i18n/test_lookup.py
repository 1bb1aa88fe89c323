import pytest

from hearhear.engine.errors import InputError
from hearhear.i18n import _, catalogue_for, in_language

NAMES = {
    "fr": ["French", "français", "FRANCAIS", "fr", "fr-CA", "fr_FR.UTF-8"],
    "pt_BR": ["Portuguese", "Brazilian Portuguese", "português", "pt", "pt-BR"],
    "zh_Hans": ["Chinese", "Simplified Chinese", "中文", "简体中文", "zh-CN", "zh_CN.UTF-8"],
    "es": ["es-419", "Español"],
    "en": ["English", "en-GB", "C", "Italian", "Traditional Chinese", "zh-TW", "Frenchy", "../x"],
}


@pytest.mark.parametrize("locale", NAMES)
def test_a_language_is_known_by_its_code_and_its_names(locale):
    assert {name: catalogue_for(name) for name in NAMES[locale]} == dict.fromkeys(
        NAMES[locale], locale
    )


def test_an_error_is_worded_for_each_reader_and_logged_in_english():
    with in_language("de"):
        error = InputError(_("under {amount}", amount=1500))
        assert (str(error), "1.500" in error.translated()) == ("under 1,500", True)
    with in_language("fr"):
        assert "1\u202f500" in error.translated()


def test_braces_in_a_field_stay_text():
    assert _("under {amount}", amount="{amount.__class__}") == "under {amount.__class__}"
