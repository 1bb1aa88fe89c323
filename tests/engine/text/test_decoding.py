import codecs

import pytest

from hearhear.engine.errors import InputError
from hearhear.engine.text.decoding import decode

CZECH = "Město chce zavřít náměstí pro auta. Obchodníci se bojí, že přijdou o zákazníky."
RUSSIAN = "Город хочет закрыть площадь для машин. Торговцы боятся потерять покупателей."
PORTUGUESE = "A câmara quer fechar a praça aos carros. Os lojistas não estão de acordo."
CHINESE = "市政府打算禁止汽车进入广场。商店的老板担心顾客会因此减少。"
JAPANESE = "市は広場への車の乗り入れを禁止する予定です。商店主は客が減ることを心配しています。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CZECH, name) for name in ("utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1250")),
        (RUSSIAN, "cp1251"),
        (PORTUGUESE, "cp1252"),
        (CHINESE, "gbk"),
        (JAPANESE, "shift_jis"),
    ],
)
def test_text_is_read_in_the_encoding_that_it_was_saved_in(text, encoding):
    assert decode(text.encode(encoding), "notes.txt") == text


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")]
)
def test_a_byte_order_mark_is_not_part_of_the_text(mark, encoding):
    assert decode(mark + CHINESE.encode(encoding), "notes.txt") == CHINESE


def test_an_empty_file_is_empty_text():
    assert decode(b"", "notes.txt") == ""


def test_every_kind_of_line_end_becomes_a_newline():
    assert decode(b"one\r\ntwo\rthree\n", "notes.txt") == "one\ntwo\nthree\n"


def test_a_letter_far_into_the_file_still_decides_the_encoding():
    text = "Plain words. " * 30_000 + "Café’s open."
    assert decode(text.encode(), "notes.txt") == text


def test_a_binary_file_is_refused_by_name():
    with pytest.raises(InputError, match=r"photo\.png is not text"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "photo.png")
