"""PDFs as members attach them, and ones that are costly to read."""

import io

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DecodedStreamObject, DictionaryObject, NameObject


def pdf(text="", password=None):
    writer, file = PdfWriter(), io.BytesIO()
    page, content = writer.add_blank_page(200, 200), ContentStream(None, None)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    fonts = DictionaryObject({NameObject("/F1"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    content.set_data(f"BT /F1 12 Tf 10 100 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


def line_art(lines, pages=1):
    """A PDF that is small on disk, though each page has a word and that many lines."""
    writer, drawing = PdfWriter(), DecodedStreamObject()
    drawing.set_data(b"BT /F1 12 Tf (Plan) Tj ET " + b"0 0 m 9 9 l S\n" * lines)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(name) for key, name in font.items()})
    contents = writer._add_object(drawing.flate_encode())
    for _ in range(pages):
        page = writer.add_blank_page(100, 100)
        page[NameObject("/Contents")] = contents
        fonts = DictionaryObject({NameObject("/F1"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    writer.write(file := io.BytesIO())
    return file.getvalue()
