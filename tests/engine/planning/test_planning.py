import pytest

from hearhear.engine.errors import InputError
from hearhear.engine.planning.countries import country
from testkit.standins.scripted import ScriptedModel
from tests.engine.harness import Harness

TWELVE = ("US", "CN", "FR", "DE", "IN", "BR", "NG", "JP", "MX", "ZA", "TR", "ID")
TWO_MODELS = {"scripted:a": None, "scripted:b": None}


@pytest.mark.parametrize(
    ("options", "field", "says"),
    [
        ({"format": "oxfrod"}, "format", 'Did you mean "oxford"'),
        ({"format": "../formats/quick.toml"}, "format", "no format called"),
        ({"format": "parliamentary", "seats": ("A", "B")}, "seats", "has its own seats"),
        ({"format": "summit", "seats": ("France",)}, "seats", "2 to 12 countries"),
        ({"format": "summit", "seats": (*TWELVE, "Peru")}, "seats", "got 13"),
        ({"format": "summit", "seats": ("USA", "United States")}, "seats", "named twice"),
        ({"format": "summit", "seats": ("Frnace", "Peru")}, "seats", "Did you mean France"),
        ({"format": "summit", "seats": ("Korea", "Peru")}, "seats", "South Korea or North Korea"),
        ({"format": "decision", "seats": tuple("abcdef")}, "seats", "2 to 5 options"),
        ({"names": {"pros": "Max"}}, "names", "pro, con, judge"),
        ({"humans": {"judge": {"member": "m", "name": "M"}}}, "humans", "pro, con"),
        (
            {"format": "refine", "humans": {"pro": {"member": "m", "name": "M"}}},
            "humans",
            "has sides",
        ),
        (
            {"format": "simple", "extra_seats": [{"role": "judge", "name": "J"}]},
            "extra_seats",
            "no judge",
        ),
        (
            {"format": "summit", "seats": TWELVE, "rounds": 10, "fact_check": True},
            "rounds",
            "503 model calls, and the limit is 500",
        ),
        ({"context": "word " * 10_000}, "context", "has room for about 19,"),
    ],
)
async def test_what_cannot_work_is_refused_before_any_call(options, field, says):
    model = ScriptedModel(context_tokens=8_000)
    with pytest.raises(InputError, match=says) as refusal:
        await Harness.open(model, **options)

    assert (refusal.value.field, model.requests) == (field, [])


async def test_the_longest_topic_and_context_work_where_there_is_room():
    harness = await Harness.held(topic="t" * 1_000, context="word " * 40_000, rounds=1)

    assert harness.status == "completed"
    assert all("word " * 39_999 in prompt for prompt in harness.prompts("Your seat"))


@pytest.mark.parametrize(
    ("typed", "name", "flag"),
    [
        ("USA", "United States", "🇺🇸"),
        ("the U.S.", "United States", "🇺🇸"),
        ("uk", "United Kingdom", "🇬🇧"),
        ("Türkiye", "Türkiye", "🇹🇷"),
        ("turkey", "Türkiye", "🇹🇷"),
        ("DE", "Germany", "🇩🇪"),
        ("Cote d’Ivoire", "Côte d'Ivoire", "🇨🇮"),
        ("Russian Federation", "Russia", "🇷🇺"),
        ("South Korea", "South Korea", "🇰🇷"),
        ("St. Kitts & Nevis", "Saint Kitts and Nevis", "🇰🇳"),
        ("Niger", "Niger", "🇳🇪"),
        ("Deutschland", "Germany", "🇩🇪"),
        ("États-Unis", "United States", "🇺🇸"),
        ("中国", "China", "🇨🇳"),
        ("EU", "European Union", "🇪🇺"),
    ],
)
def test_a_country_is_found_by_what_people_call_it(typed, name, flag):
    assert (country(typed).name, country(typed).flag) == (name, flag)


async def test_options_of_any_name_get_ids_of_their_own():
    harness = await Harness.held(
        format="decision", seats=("Tie", "analyst", "電車", "バス", "C++"), rounds=1
    )

    assert [s.id for s in harness.plan.sides] == ["tie-2", "analyst-2", "option", "option-2", "c"]
    assert len({speech.speaker for speech in harness.speeches}) == 6


async def test_a_rematch_exchanges_personas_and_models():
    chosen = {"seat_models": {"pro": "scripted:a", "con": "scripted:b"}, "names": {"pro": "Max"}}
    harness = await Harness.open(others=TWO_MODELS, swap_sides=True, **chosen)

    assert [(seat.id, seat.persona.name, seat.model) for seat in harness.plan.seats[:2]] == [
        ("pro", "Basil", "scripted:b"),
        ("con", "Max", "scripted:a"),
    ]


async def test_in_a_rematch_a_country_keeps_its_name_and_flag():
    harness = await Harness.open(format="summit", swap_sides=True)

    assert (harness.plan.seat("china").persona.name, harness.plan.seat("china").persona.avatar) == (
        "China",
        "🇨🇳",
    )


@pytest.mark.parametrize("format", ["standard", "judged", "summit", "oxford"])
async def test_with_no_judge_nothing_is_scored(format):
    harness = await Harness.held(format=format, judge=False, rounds=1)

    assert (harness.status, harness.plan.decided_by) == ("completed", "none")
    assert all(speech.side for speech in harness.speeches)
    assert harness.entries("score") + harness.entries("ballot") == []


async def test_a_demonstration_model_gets_shorter_speeches_unless_words_are_given():
    small = ScriptedModel(demonstration=True, notice="A demonstration.")
    default, chosen = await Harness.open(small), await Harness.open(small, words=150)

    assert default.plan.words < chosen.plan.words == 150
    assert default.plan.notice == "A demonstration."


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"format": "quick", "rounds": 5}, "`rounds` changes nothing"),
        ({"mean": "geometric"}, "`mean` changes nothing"),
        ({"fact_check_retries": 0}, "`fact_check_retries` changes nothing"),
        ({"format": "simple", "judge_models": ["scripted:a"]}, "scripted:a is not used"),
        ({"judge": False, "judge_models": ["scripted:a"]}, "scripted:a is not used"),
        ({"format": "panel", "judge_models": list(TWO_MODELS)}, "scripted:b is not used"),
        ({"format": "quick"}, ""),
        ({"format": "judged", "rounds": 5, "mean": "geometric"}, ""),
        ({"format": "simple", "judge_models": ["scripted:a"], "fact_check": True}, ""),
    ],
)
async def test_an_option_that_changes_nothing_is_pointed_out(options, says):
    notice = (await Harness.open(others=TWO_MODELS, **options)).plan.notice

    assert says in notice
    assert len(notice.splitlines()) == bool(says)


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({"language": "French"}, ["Pour", "Contre"]),
        ({"language": "fr-CA"}, ["Pour", "Contre"]),
        ({"language": "简体中文"}, ["正方", "反方"]),
        ({"language": "Klingon"}, ["Pro", "Con"]),
        ({"language": "Italian"}, ["Pro", "Contro"]),
        ({"language": "zh-TW"}, ["正方", "反方"]),
        ({"language": "Italian", "format": "lincoln-douglas"}, ["Affirmative", "Negative"]),
    ],
)
async def test_pro_and_con_are_called_what_the_language_calls_them(options, labels):
    sides = (await Harness.open(**options)).plan.sides

    assert [(side.id, side.label) for side in sides] == [("pro", labels[0]), ("con", labels[1])]


@pytest.mark.parametrize(
    "options", [{"names": {"pro": "Basil"}}, {"humans": {"pro": {"member": "m", "name": "basil"}}}]
)
async def test_a_persona_gives_way_to_a_speaker_of_the_same_name(options):
    pro, con, _ = (await Harness.open(**options)).plan.seats

    assert (pro.persona.name.lower(), con.persona.name) == ("basil", "Ada")


async def test_answers_to_the_floor_are_scored_as_the_other_speeches_are():
    steps = (await Harness.open(format="judged", floor=5)).plan.steps
    answers = {step.id for step in steps if step.stage == "answers to the floor"}
    assert answers and answers <= {id for step in steps for id in step.about}
