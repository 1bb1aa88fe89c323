"""Files as people really save them. They are model-written, and every name in them is invented."""

from pathlib import Path

import pytest

from hearhear.engine.errors import InputError
from hearhear.transcripts import SidesUnclear, read_transcripts
from hearhear.transcripts.child_process import Caps
from hearhear.transcripts.documents import document_text, read_document
from hearhear.transcripts.files import UNTITLED, parse_transcripts
from testkit.documents import line_art

CASES = Path(__file__).parent / "cases"


def read(name, **named):
    [transcript] = parse_transcripts(name, (CASES / name).read_bytes(), **named)
    return transcript


@pytest.mark.parametrize(
    ("name", "topic", "pro", "con", "named"),
    [
        (
            "party-labels.txt",
            "The county should sell its airfield",
            "Harriet Quillon",
            "Dev Ramaswick",
            True,
        ),
        ("whatsapp-notice.txt", UNTITLED, "Nadia Brightwell", "Osric Tamm", True),
        ("whatsapp-spanish-clock.txt", UNTITLED, "Ximena Arrieta", "Baltasar Oquendo", True),
        (
            "word.docx",
            "Libraries should drop late fines",
            "Marisol Ekwueme",
            "Gideon Thrale",
            False,
        ),
        ("printed.pdf", "Tipping should be abolished", "Leontyne Marsh", "Caspar Idowu", False),
        ("columns.csv", UNTITLED, "Anouk Delacroy", "Fenwick Obi", True),
        ("columns-semicolon.csv", "The club should buy a minibus", "Pro", "Con", False),
        ("discord-export.txt", "Voting should be compulsory", "quillfeather", "marrowby", True),
        ("discord-export.json", "Zoos should be closed", "Pellam", "Isaura", True),
        ("slack-2025-05-02.json", UNTITLED, "Renske Abara", "Milo Strandvik", True),
        (
            "saved-page.html",
            "Homework should be optional",
            "Sunniva Clarke",
            "Bartek Oyelaran",
            False,
        ),
        ("russian-cp1251.txt", "Городу нужен бесплатный трамвай", "Pro", "Con", False),
        ("wide-gap.txt", "Parks should lock their gates at night", "Pro", "Con", False),
    ],
)
def test_a_saved_debate_gives_its_topic_speakers_and_four_clean_speeches(
    name, topic, pro, con, named
):
    transcript = read(name, **({"pro": [pro], "con": [con]} if named else {}))
    assert transcript.topic == topic
    assert [(s.speaker, s.side) for s in transcript.speeches] == [(pro, "pro"), (con, "con")] * 2
    said = " ".join(speech.text for speech in transcript.speeches)
    assert not [
        junk for junk in ("<", "&rsquo", "Exported", "===", "encrypted", "{") if junk in said
    ]


def test_a_party_is_never_taken_for_a_side():
    with pytest.raises(SidesUnclear, match="--pro"):
        read("party-labels.txt")


@pytest.mark.parametrize("named", [{}, {"pro": ["Imara Voss"], "con": ["Tobin Achterberg"]}])
def test_a_third_speaker_keeps_their_own_speech(named):
    speeches = read("third-speaker.txt", **named).speeches
    assert [speech.side for speech in speeches] == ["pro", "con", "", "pro", "con"]
    assert speeches[2].speaker == "Wilhelmina Okoro"


def test_a_message_of_two_lines_and_a_cell_with_a_semicolon_stay_whole():
    assert "\n" in read("whatsapp-notice.txt", pro=["Nadia"]).speeches[2].text
    assert any(";" in speech.text for speech in read("columns-semicolon.csv").speeches)


async def test_captions_without_speakers_are_refused_for_that():
    with pytest.raises(InputError, match="captions that do not say who is speaking"):
        await read_transcripts(CASES / "nameless.srt")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("context-gbk.txt", "市中心交通情况说明"),
        ("context-cp1250.txt", "Poznámky k dopravě v centru"),
        ("context-cp1252.txt", "Notas sobre o trânsito no centro"),
        ("context-cp1252.txt", "manhãs"),
        ("word.docx", "Libraries should drop late fines"),
        ("saved-page.html", "Homework should be optional"),
    ],
)
def test_a_context_file_is_read_as_plain_text(name, words):
    text = document_text(name, (CASES / name).read_bytes())
    assert words in text and "</" not in text


@pytest.mark.slow
async def test_a_small_pdf_that_takes_too_much_to_read_is_refused(monkeypatch):
    monkeypatch.setattr("hearhear.transcripts.documents.CAPS", Caps(megabytes=200, seconds=5))
    with pytest.raises(InputError, match=r"art\.pdf takes over"):
        await read_document("art.pdf", line_art(2_000_000))


@pytest.mark.parametrize("line", ["Public Health: Asthma falls.", "Safety: My street had a death."])
def test_between_unnamed_debaters_a_heading_stays_in_its_speech(line):
    text = f"Motion: Ban cars\n\nPro: Cars are bad.\n{line}\nSo ban them.\nCon: Shops need vans."
    [transcript] = parse_transcripts("a.txt", text.encode())
    assert [speech.side for speech in transcript.speeches] == ["pro", "con"]
