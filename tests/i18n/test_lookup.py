import pytest

from hearhear.engine.errors import InputError
from hearhear.i18n import _, catalogue_for, in_language, lookup

NAMES = {
    "fr": ["French", "français", "FRANCAIS", "fr", "fr-CA", "fr_FR.UTF-8"],
    "pt_BR": ["Portuguese", "Brazilian Portuguese", "português", "pt", "pt-BR", "Brazilian"],
    "zh_Hans": [
        "Chinese",
        "Simplified Chinese",
        "中文",
        "简体中文",
        "zh-CN",
        "zh_CN.UTF-8",
        "汉语",
    ],
    "es": ["es-419", "Español"],
    "en": [
        "English",
        "en-GB",
        "C",
        "Italian",
        "Traditional Chinese",
        "zh-TW",
        "Frenchy",
        "../x",
        "Chinese (Taiwan)",
    ],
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


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(lookup, "FOLDER", tmp_path)
    caches = (lookup.catalogues, lookup.catalogue_for, lookup.translations)
    for each in caches:
        each.cache_clear()
    yield tmp_path
    for each in caches:
        each.cache_clear()


@pytest.mark.parametrize(
    ("written", "encoding", "shown"),
    [
        ("Hé {name}", "utf-8", "Hé Ann"),
        ("Hé {name}", "utf-8-sig", "Hé Ann"),
        ("Hé {name}", "cp1252", "Hi Ann"),
        ("Hé {nom}", "utf-8", "Hi Ann"),
        ("Hé {name", "utf-8", "Hi Ann"),
        ('Hé {name}"\nstray "', "utf-8", "Hi Ann"),
    ],
)
def test_a_slip_in_a_catalogue_is_logged_and_gives_english(
    folder, caplog, capsys, written, encoding, shown
):
    (folder / "fr.po").write_text(f'msgid "Hi {{name}}"\nmsgstr "{written}"\n', encoding)
    with in_language("French"):
        assert _("Hi {name}", name="Ann") == shown
    assert ("fr.po" in caplog.text) == shown.startswith("Hi")
    assert capsys.readouterr().out == ""


def test_a_stray_file_is_no_catalogue(folder):
    for name in ("fil", "pt_PT", "fr copy", "fr (1)", "fr_old", "._fr"):
        (folder / f"{name}.po").touch()
    assert lookup.catalogues() == ("fil", "pt_PT")
    assert [catalogue_for(code) for code in ("fil", "pt-PT", "fr")] == ["fil", "pt_PT", "en"]
