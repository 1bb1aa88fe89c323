import pytest

from hearhear.engine.errors import InputError
from hearhear.transcripts.documents import MAX_BYTES, document_text, read_document
from testkit.documents import pdf


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    saved = "The café’s “prices”\r\nrose again in the spring.\r\n".encode(encoding)
    assert document_text("notes.md", saved) == "The café’s “prices”\nrose again in the spring."


def test_a_pdf_is_known_by_its_content():
    assert document_text("report", pdf("Rents rose.")) == "Rents rose."


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", pdf(), "no text"),
        ("secret.pdf", pdf("Hidden", password="x"), "password"),
        ("torn.pdf", pdf("Torn")[:60], "not a PDF"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        ("long.txt", b"x" * 200_001, "200,000 characters"),
        ("huge.txt", b"x" * (MAX_BYTES + 1), "10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_file_that_cannot_be_used_is_refused_with_the_cause(name, data, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        await read_document(name, data)
