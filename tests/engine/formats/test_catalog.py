"""Formats, roles and personas that users write."""
# ruff: noqa: E501

import json
import re
import tomllib
from pathlib import Path

import jsonschema
import pytest

from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import BUILT_IN, Catalog
from hearhear.engine.formats.schema import Format, SeatTable, SideTable, StepTable
from hearhear.engine.planning.step_graph import count_calls
from hearhear.engine.results.verdict import verdict
from tests.engine.harness import CATALOG, Harness, well_behaved

DOCS = Path(__file__).parents[3] / "docs"
GUIDE = (DOCS / "your-own-format.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"(?s)```toml\n(.*?)```", GUIDE)[1]


def save(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


async def test_the_docs_example_is_short_and_runs(tmp_path):
    catalog, name = CATALOG.with_file(save(tmp_path / "premortem.toml", EXAMPLE))
    harness = await Harness.held(catalog=catalog, format=name)

    assert len(EXAMPLE.splitlines()) < 30
    assert [s.speaker for s in harness.speeches] == [
        "Cassandra",
        "Ada",
        "Cassandra",
        "Ada",
        "Basil",
    ]
    assert name not in {format.name for format in CATALOG.formats()}


def test_the_published_schema_is_current_and_accepts_every_format():
    """To renew it: Format.model_json_schema(), as JSON."""
    schema = json.loads((DOCS / "format.schema.json").read_text(encoding="utf-8"))
    built_in = [path.read_text(encoding="utf-8") for path in BUILT_IN.glob("formats/*.toml")]

    assert schema == Format.model_json_schema()
    validator = jsonschema.Draft202012Validator(schema)
    for text in (EXAMPLE, *built_in):
        validator.validate(tomllib.loads(text))
    assert not validator.is_valid(tomllib.loads(EXAMPLE.replace("repeat", "repeats")))


def test_the_guide_names_every_key():
    keys = {
        key for table in (Format, SideTable, SeatTable, StepTable) for key in table.model_fields
    }

    assert {key for key in keys if not re.search(rf"`\[*{key}\]*`", GUIDE)} == set()


async def test_the_docs_give_each_formats_true_rounds_and_calls():
    page = (DOCS / "formats.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \|.*\| (\w+) \| (\d+) \|$", page)

    assert len(rows) == len(CATALOG.formats())
    for name, rounds, calls in rows:
        format = CATALOG.format(name)
        seats = ("US", "CN", "FR") if format.sides_from else ()
        plan = (await Harness.open(format=name, seats=seats)).plan
        assert rounds == (str(format.rounds) if format.repeats else "fixed")
        assert int(calls) == count_calls(plan.steps, len(plan.sides))


BALLOT = '\n[[steps]]\nstage = "ballot"\nreturns = "ballot"\nseats = ["planner"]\n'


@pytest.mark.parametrize(
    ("right", "wrong", "report"),
    [
        ('"planner"]', '"planer"]', 'line 18, [[steps]] number 1, `seats`: There is no seat "planer". Did you mean "planner"?'),
        ("repeat =", "repaet =", 'line 19, [[steps]] number 1, `repaet`: There is no such key here. Did you mean "repeat"?'),
        ('stage = "changes"\n', "", "line 22, [[steps]] number 2, `stage`: This is missing. Add `stage`."),
        ("rounds = 2", "rounds = 11", "line 2, `rounds`: '11' will not do. It should be less than or equal to 10."),
        ('["editor"]', '"editor"', "line 24, [[steps]] number 2, `seats`: 'editor' will not do. Write a list"),
        ('side = "pro"', "side = “pro”", "line 6: Invalid value. Use straight quotes"),
        ('side = "pro"', 'side = "yes"', 'line 6, [[seats]] number 1, `side`: There is no side "yes". Use one of: con, pro.'),
        ('side = "pro"', "", 'The side "pro" has no seat.'),
        ('id = "editor"', 'id = "planner"', 'line 14, [[seats]] number 3, `id`: "planner" is taken.'),
        ('id = "editor"', 'id = "The Editor"', "Use small letters"),
        ("avatar =", "avtar =", 'line 11, [[seats]] number 2, `persona.avtar`: There is no such key here. Did you mean "avatar"?'),
        ('name = "Cassandra", ', "", "`persona.name`: This is missing."),
        ('id = "editor"', 'id = "editor"\npersona = "adda"', 'There is no persona "adda". Did you mean "ada"?'),
        ('id = "editor"', 'id = "editor"\nrole = "../../pyproject"', "There is no role"),
        ('id = "editor"', 'id = "editor"\nrole = "frame/rules"', "is not written for a seat"),
        ("and why.", "{{ ''.__class__ }}", "line 26, [[steps]] number 2, `instruction`: {{ ''.__class__ }} is not a placeholder."),
        ("concludes = true", 'returns = "essay"', "It should be 'speech', 'ballot'"),
        ("concludes = true", "every = 2", "Add repeat = true."),
        ("concludes = true", 'returns = "profile"', "Only a country has a profile."),
        ('and why."\n', f'and why."\n{BALLOT}', "A judge cannot be on a side."),
        ("and why.", "in {words} words.", "`instruction`: {words} needs two braces: {{ words }}."),
        ("and why.", "{% if round %}", "{% is not understood"),
        ("concludes = true", "concludes = True", "Write true and false in small letters."),
        ("concludes = true", "words = 90", "`words`: This belongs at the top of the file"),
        ('"pessimist", "planner"]', '"planner"]', "[[seats]] number 2: This seat takes no step."),
        (EXAMPLE, "", "`seats`: This is missing."),
    ],
    ids=lambda value: value[:20],
)  # fmt: skip
def test_a_mistake_is_reported_with_its_file_place_and_remedy(tmp_path, right, wrong, report):
    path = save(tmp_path / "mine.toml", EXAMPLE.replace(right, wrong))
    with pytest.raises(InputError) as mistake:
        CATALOG.with_file(path)

    assert str(mistake.value).startswith(f"{path}, ")
    assert report in str(mistake.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    clean = EXAMPLE.replace("🔮", "*").replace("Gloomy", "Très gloomy")
    saved = "```toml\r\n" + f"{clean}```".replace("\n", "  \r\n\xa0").replace(
        '"editor"', '" editor "'
    )

    one, _ = CATALOG.with_file(save(tmp_path / "a" / "my-own.toml", clean))
    other, _ = CATALOG.with_file(save(tmp_path / "b" / "My Own.TOML", saved, encoding))
    assert one.format("my-own") == other.format("my-own")


async def test_a_vast_format_is_refused_without_being_unrolled(tmp_path):
    seats = "".join(f'[[seats]]\nid = "s{n}"\n' for n in range(50))
    ids = json.dumps([f"s{n}" for n in range(50)])
    step = f'[[steps]]\nstage = "x"\nrepeat = true\ninstruction = "x"\nseats = {ids}\n'
    catalog, name = CATALOG.with_file(save(tmp_path / "vast.toml", seats + step * 200))

    with pytest.raises(InputError, match="at least 1,000 model calls, and the limit is 500"):
        await Harness.open(catalog=catalog, format=name, rounds=10)


async def test_a_folder_adds_and_replaces_and_a_plan_keeps_what_it_began_with(tmp_path):
    save(tmp_path / "formats" / "premortem.toml", EXAMPLE)
    save(tmp_path / "personas" / "ada.toml", 'name = "Augusta"')
    opening = save(tmp_path / "roles" / "stages" / "opening.md", "Open in verse, {{ title }}.")
    catalog = Catalog(tmp_path)
    harness = await Harness.open(catalog=catalog, rounds=1)
    opening.unlink()
    harness = harness.restarted()
    await harness.run()

    assert len(catalog.formats()) == len(CATALOG.formats()) + 1
    assert harness.speeches[0].speaker == "Augusta"
    assert len(harness.prompts("Open in verse, Con.")) == 1


@pytest.mark.parametrize("role", ["stages/closing", "frame/rules", "judge/rules", "debater"])
async def test_a_wrong_placeholder_in_a_role_is_reported_before_any_call(tmp_path, role):
    path = save(tmp_path / "roles" / f"{role}.md", "Speak.\nUse {{ wrods }} words.")

    with pytest.raises(InputError, match=re.escape(f"{path}, line 2: {{{{ wrods }}}}")):
        await Harness.open(catalog=Catalog(tmp_path))


def test_a_prompts_folder_that_is_not_there_is_reported(tmp_path):
    with pytest.raises(InputError, match="HEARHEAR_PROMPTS"):
        Catalog(tmp_path / "absent").formats()


async def test_a_mediator_and_the_press_join_a_summit_by_editing_its_file(tmp_path):
    text = (BUILT_IN / "formats" / "summit.toml").read_text(encoding="utf-8")
    edited = re.sub(r"(?m)^# (?=\[\[|\w+ = )", "", text)
    catalog, name = CATALOG.with_file(save(tmp_path / "summit.toml", edited))
    harness = await Harness.held(
        well_behaved, catalog=catalog, format=name, rounds=2, seats=("US", "CN")
    )

    order = ["united-states", "china", "mediator", "press"]
    assert [speech.seat for speech in harness.speeches] == [*order, *order, "judge"]
    assert harness.speeches[2].text in harness.prompts("statement for round 2")[0]
    assert not any("<memory of" in prompt for prompt in harness.prompts("Your seat: Mediator"))


async def test_scores_decide_a_format_with_votes_when_nobody_votes(tmp_path):
    vote = '[[steps]]\nstage = "vote"\nreturns = "vote"\n'
    judged = (BUILT_IN / "formats" / "judged.toml").read_text(encoding="utf-8")
    (tmp_path / "polled.toml").write_text(judged.replace("[[steps]]", vote + "[[steps]]", 1) + vote)
    catalog, name = CATALOG.with_file(tmp_path / "polled.toml")
    harness = await Harness.open(catalog=catalog, format=name, rounds=1, poll_seconds=0.001)
    while harness.status != "completed":
        await harness.run()

    assert verdict(harness.plan, harness.log).decided_by == "scores"
