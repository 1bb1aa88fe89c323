import json

import pytest

from hearhear.engine.errors import InputError
from hearhear.transcripts import SidesUnclear
from hearhear.transcripts.files import parse_transcripts

TOPIC = "Cities should ban cars"
SAID = ["Air gets cleaner. Example: Oslo.", "Shops close.", "They did not.", "Some did."]
SIDES = ["pro", "con", "pro", "con"]
NAMES = ["Ann Lee", "Bo", "Ann Lee", "Bo"]


def read(text, encoding="utf-8", **options):
    return parse_transcripts("debate", text.encode(encoding), **options)


def lines(pattern, head=f"Topic: {TOPIC}\n", between="\n"):
    rows = zip(NAMES, SIDES, SAID, strict=True)
    return head + between.join(
        pattern.format(name=name, side=side.title(), text=text, n=n)
        for n, (name, side, text) in enumerate(rows, 1)
    )


def heard(transcript):
    return [(said.side, said.text) for said in transcript.speeches]


VTT = "{n}\n00:0{n}.000 --> 00:0{n}.900 align:start\n"
SRT = "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n"
WITH_SIDES = [
    lines("{side}: {text}"),
    lines("{side}: {text}", f"{TOPIC}\n=====\n\n", "\n\n\n"),
    lines("{side}: {text}", f"Spring Final: hall 2\nDate: 3 May\nMotion: {TOPIC}\n\n"),
    lines("**{side}:** {text}", f"# {TOPIC}\n"),
    lines("\x1b[32m{side}:\x1b[0m {text}"),
    lines("- **{side}**: {text}"),
    lines("## Round {n}\n\n### {side}\n\n{text}\n\n---"),
    lines("[00:0{n}:10] {side}: {text}"),
    lines("00:0{n}:10\n{side} (0{n}:10): {text}"),
    lines("{n}. {side} opening statement:\n{text}"),
    lines("{name} ({side}): {text}"),
    lines("{name} - {side}： {text}"),
    lines("{name}: {text}", f"Topic: {TOPIC}\nAffirmative: Ann Lee\nNegative: Bo\n\n"),
    lines("{side}: {text}").replace("Pro", "FOR").replace("Con", "against"),
    lines("{side} ({name}): {text}").replace("Pro (Ann Lee): They", "Ann Lee: They"),
    lines("🟢 {side}: {text}"),
    lines("> **{side}:** {text}", between="\n>\n"),
    lines("{side} : {text}", f"Sujet : {TOPIC}\n").replace("Pro", "Pour").replace("Con", "Contre"),
    lines("{side}：{text}", f"辩题：{TOPIC}\n").replace("Pro", "正方一辩").replace("Con", "反方"),
    lines("{side}: {text}").replace("Pro", "1AC", 1).replace("Con", "2NR"),
    lines("{side}: {text}") + "\n\nWinner: Pro, by 3 to 0",
    lines("{side}: {text}") + "\n\n## Result\nPro had it.",
    lines("{side}: {text}") + "\nJudge: I give it to Pro.\nChair: Thank you.",
    lines(VTT + "<v {side}>{text}</v>", f"WEBVTT - {TOPIC}\n\n", "\n\n"),
]
WITH_NAMES = [
    lines("{name}: {text}"),
    lines("{name}: {text}").replace("Bo: Some", "BO: Some"),
    lines("{name}: {text}", f"Debate: {TOPIC}\n"),
    lines("{name}  0:0{n}\n{text}"),
    lines("[2026-01-02 10:0{n}:00] {name}: {text}"),
    lines(
        VTT + "<v.loud {name}><i>{text}</i>\n\nNOTE aside",
        f"WEBVTT\n\nNOTE Topic: {TOPIC}\n\n",
        "\n\n",
    ),
    lines("[{name}]: {text}"),
    lines("[{name}] 10:0{n}:00\n{text}"),
    lines("[10:0{n}] <{name}> {text}"),
    lines(">> {name}: {text}"),
    lines("@{name}: {text}"),
    lines("{name} — Today at 10:0{n} AM\n{text}"),
    lines("10:0{n}:00 From {name} to Everyone:\n\t{text}"),
    lines("0:0:{n}.0 --> 0:0:{n}.90\n{name}: {text}"),
    lines(SRT + "{name}: {text}", f"{TOPIC}\n\n", "\n\n"),
    lines(SRT + "- [{name}] {text} [applause]", f"{TOPIC}\n\n", "\n\n"),
    lines(SRT + ">> {name}: {text}", f"{TOPIC}\n"),
]


@pytest.mark.parametrize("text", WITH_SIDES)
def test_ordinary_differences_change_nothing(text):
    [transcript] = read(text)
    assert transcript.topic == TOPIC
    assert heard(transcript) == list(zip(SIDES, SAID, strict=True))


@pytest.mark.parametrize("text", WITH_NAMES)
def test_names_alone_need_an_option_and_one_is_enough(text):
    with pytest.raises(SidesUnclear, match="--pro NAME") as unclear:
        read(text)
    assert unclear.value.speakers == ("Ann Lee", "Bo")
    for option in ({"pro": ["ann"]}, {"con": ["BO"]}):
        [transcript] = read(text, **option)
        assert transcript.topic == TOPIC
        assert heard(transcript) == list(zip(SIDES, SAID, strict=True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings_and_line_ends_change_nothing(encoding):
    [transcript] = read("Pro: Café’s open.\r\nCon:\xa0No.\r\n", encoding)
    assert heard(transcript) == [("pro", "Café’s open."), ("con", "No.")]
    assert transcript.topic == "Untitled debate"


def test_labels_quotations_and_code_inside_a_speech_stay_in_it():
    body = "Listen.\nEconomy: the economy gains.\nNote: see https://example.org\nPoint 2: more.\n"
    body += "[oslo]: https://example.org/oslo\n"
    body += "> Bo: I disagree\n```\nBo: 3\n```\nThat is what I stand\nfor"
    [transcript] = read(f"Ann: {body}\nBo: No.", pro=["Ann"])
    assert heard(transcript) == [("pro", body), ("con", "No.")]


def test_a_speech_that_spans_cues_is_one_speech():
    cues = ["Pro: Air gets\ncleaner", "by\n40", "Pro: percent &amp; more.\nCon: No."]
    text = "\n\n".join(SRT.format(n=n) + cue for n, cue in enumerate(cues, 1))
    assert heard(read(text)[0]) == [
        ("pro", "Air gets cleaner by 40 percent & more."),
        ("con", "No."),
    ]


def test_a_chair_takes_no_side_and_teams_are_named_with_commas():
    text = "Ed: Welcome.\nAnn: Yes.\nBo: No.\nCy: Yes!\nDi: No!\nChair: Thanks."
    with pytest.raises(SidesUnclear, match="Ed, Bo, Di"):
        read(text, pro=["Ann, Cy"])
    [transcript] = read(text, pro=["Ann, Cy"], con=["Bo", "Di"])
    assert [said.side for said in transcript.speeches] == ["", "pro", "con", "pro", "con", ""]


def test_once_both_sides_are_named_a_heading_is_no_speaker_but_an_interjection_is():
    text = "Ann: Two cases.\nOslo: clean.\nP1: a\nP1: b\nBo: No.\nEd: Order!\nBo: Sorry.\nPro: x"
    [transcript] = read(text, pro=["Ann"], con=["Bo"])
    assert [said.speaker for said in transcript.speeches] == ["Ann", "Bo", "Ed", "Bo"]


def test_a_list_of_pros_and_cons_in_a_speech_is_not_taken_for_the_debate():
    text = "Ann: Weigh it.\nPro: less noise.\nCon: fewer shoppers.\nBo: No.\nAnn: Yes.\nBo: No!"
    with pytest.raises(SidesUnclear, match="Ann, Bo"):
        read(text)
    [transcript] = read(text, pro=["Ann"], con=["Bo"])
    assert [said.speaker for said in transcript.speeches] == ["Ann", "Bo", "Ann", "Bo"]


def test_where_labels_give_the_sides_a_heading_is_no_speaker_but_a_partner_is():
    text = "Ann (Pro): Two cases.\nOslo: clean.\nBo (Con): No."
    assert [said.speaker for said in read(text)[0].speeches] == ["Ann", "Bo"]
    with pytest.raises(SidesUnclear, match="took: Cy"):
        read(text + "\nCy: Yes.\nBo: No.\nCy: Yes!")


def test_a_result_that_a_speaker_argues_stays_in_the_speech():
    [transcript] = read("Pro: Ban them.\nCon: Oslo tried.\n\nResult: empty shops.")
    assert transcript.speeches[1].text.endswith("empty shops.")


@pytest.mark.parametrize(
    ("written", "typed"),
    [("José", "jose"), ("MS. O'NEIL", "O’Neil"), ("Lee, Ann", "Lee, Ann")],
)
def test_a_name_may_be_typed_as_the_keyboard_allows(written, typed):
    [transcript] = read(f"{written}: Yes.\nBo: No.", pro=[typed], con=["Bo"])
    assert heard(transcript) == [("pro", "Yes."), ("con", "No.")]


TURNS = [{"role": "pro", "content": "Yes."}, {"speaker": "Bo", "side": "con", "text": "No."}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(TURNS),
        "\n".join(map(json.dumps, TURNS)),
        json.dumps({"sides": ["pro", "con"], "format": None, "messages": TURNS}),
    ],
)
def test_json_may_hold_the_speeches_of_one_debate(text):
    [transcript] = read(text)
    assert heard(transcript) == [("pro", "Yes."), ("con", "No.")]


RECORD = {
    "motion": TOPIC,
    "context": "Downtown only.",
    "speeches": [{"side": "CON", "text": "No."}, {"side": "pro", "text": "Yes."}],
    "winner": "Con",
}


@pytest.mark.parametrize(
    "text",
    [
        f"{json.dumps(RECORD)}\n\n" * 2,
        json.dumps([RECORD, RECORD], indent=2),
        "```json\n# Finals\n" + f"{json.dumps(RECORD)}\n" * 2 + "```\n",
    ],
)
def test_json_holds_many_debates(text):
    first, second = read(text)
    assert first == second
    assert (first.topic, first.context, first.winner) == (TOPIC, "Downtown only.", "con")
    assert heard(first) == [("con", "No."), ("pro", "Yes.")]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no speeches"),
        ("Just an essay, with no speakers.", {}, "no speeches"),
        ("Pro: Alone.", {}, "fewer than two sides"),
        ("Ann: Yes.\nBo: No.", {"pro": ["Zed"]}, "Choose from: Ann, Bo"),
        ("Ann: Yes.\nBo: No.", {"pro": ["Ann"], "con": ["Bob"]}, "Choose from: Ann, Bo"),
        ("Ann: Yes.\nBo: No.", {"pro": ["Ann"], "con": ["ann"]}, "in both"),
        (f'{json.dumps(RECORD)}\n{{"motion": ', {}, "line 2, is not valid JSON"),
        (f'{json.dumps(RECORD)}\n\n{{"speeches": [{{}}]}}', {}, "line 3.*speeches.0.text"),
        ("Pro: a\nCon: b\n" * 1001, {}, "more than 2,000 speeches"),
        ("\x7fELF" + "".join(map(chr, range(32))) * 4, {}, "not text"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_judged_is_refused_with_the_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)
