import pytest

from hearhear.engine.text.languages import language_name


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("it", "Italian"),
        ("NO", "Norwegian"),
        ("el", "Modern Greek"),
        ("pt-BR", "Portuguese (pt-BR)"),
        ("Lao", "Lao"),
        ("zz", "zz"),
        ("plain English", "plain English"),
    ],
)
def test_a_code_is_spelt_out_and_all_else_stays(typed, told):
    assert language_name(typed) == told
