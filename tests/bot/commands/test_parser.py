import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.fields import points_at_material
from hearhear.bot.commands.parser import parse, parse_mention
from hearhear.engine.errors import InputError

DEBATE = COMMANDS["debate"]


@pytest.mark.parametrize(
    "line",
    [
        "Cats beat dogs rounds:3",
        "Cats beat dogs rounds: 3",
        "Cats beat dogs rounds : 3",
        "Cats beat dogs Rounds=3",
        "Cats beat dogs ROUNDS = 3",
        "Cats beat dogs --rounds 3",
        "Cats beat dogs --rounds=3",
        "Cats beat dogs —rounds 3",
        "Cats beat dogs, round:3",
        "Cats beat dogs\nrounds:3\n",
        "Cats beat dogs\u00a0rounds：3",
        "Cats rounds:3 beat dogs",
        "rounds:3 Cats beat dogs",
        "Rounds: 3, Cats beat dogs",
        "--rounds 3 Cats beat dogs",
        '"Cats beat dogs" rounds:"3"',
        "“Cats beat dogs” rounds:3",
        "„Cats beat dogs“, rounds:3",
        "‘Cats beat dogs’ rounds:3",
        "topic: Cats beat dogs rounds: 3",
        "rounds:3 topic:Cats beat dogs",
        "Cats beat dogs rounds:3 rounds:3",
    ],
)
def test_every_spelling_of_an_option_means_the_same(line):
    assert parse(DEBATE, line) == {"topic": "Cats beat dogs", "rounds": "3"}


@pytest.mark.parametrize(
    "topic",
    [
        "Resolved: cats beat dogs",
        "Star Wars: overrated",
        "Standup should move to 10:30",
        "Is https://a.example/?rounds=3&x=y right? See https://b.example",
        "Was Einstein right that E=mc2",
        "Ban std::vector",
        "The best language: Python or Rust?",
        "The best language: Python?",
        "Language: a tool or a cage?",
        "Words: are they violence?",
        "Context: does it excuse anything?",
        "Cats —unlike dogs— are clean",
        "Is `git push --force` ever right",
        "Is “free speech” the same as “cheap speech”",
        "'Tis better to have loved and lost",
        "Two lines\n  of topic",
    ],
)
def test_a_topic_that_looks_like_options_stays_whole(topic):
    assert parse(DEBATE, topic) == {"topic": topic}
    assert parse(DEBATE, f"{topic} rounds:2") == {"topic": topic, "rounds": "2"}


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("T --no-judge --fact-check", {"judge": "no", "fact_check": "yes"}),
        ("--fact-check T", {"fact_check": "yes"}),
        ("T --judge off", {"judge": "off"}),
        ("T Mean: Geometric", {"mean": "geometric"}),
        ("T model:ollama:llama3:8b", {"model": "ollama:llama3:8b"}),
        ("language: French T", {"language": "French"}),
        ("T language:Brazilian Portuguese", {"language": "Brazilian Portuguese"}),
        ("T context: we are few rounds: 2", {"context": "we are few", "rounds": "2"}),
        ('T context:"rounds:9 was a joke"', {"context": "rounds:9 was a joke"}),
        ("T seats: United States, China", {"seats": "United States, China"}),
        ("seats:Rust, Go, C T", {"seats": "Rust, Go, C"}),
        ("T names: pro=Ada, con=Bo Li, judge=Sol", {"names": "pro=Ada, con=Bo Li, judge=Sol"}),
        ("T names: pro=Ada, rounds=2", {"names": "pro=Ada", "rounds": "2"}),
        ("opponent:<@U1|Ann Lee> T", {"opponent": "<@U1|Ann Lee>"}),
        ("T rounds: three", {"rounds": "three"}),
    ],
)
def test_values_are_read_to_their_end(line, options):
    assert parse(DEBATE, line) == {"topic": "T", **options}


def test_a_question_mark_ends_the_topic():
    assert parse(DEBATE, "Cats? Language: Swiss German")["language"] == "Swiss German"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("Cats roudns:3", "Did you mean `rounds`"),
        ("Cats roudns: 3", "Did you mean `rounds`"),
        ("--langauge French Cats", "Did you mean `language`"),
        ("Cats colour:blue", "no option `colour`. That command takes `topic, rounds"),
        ("Cats --verbose rounds:3", "no option `verbose`"),
        ("Cats rounds:", "`rounds` needs a value"),
        ("Cats rounds: words:80", "`rounds` needs a value"),
        ("Cats rounds:2 rounds:3", "`rounds` is given twice"),
        ('topic:"Cats" or dogs', "what “or dogs” is for"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(line, advice):
    with pytest.raises(InputError, match=advice):
        parse(DEBATE, line)


@pytest.mark.parametrize(
    ("name", "line", "arguments"),
    [
        ("export", "HTML", {"kind": "html"}),
        ("export", "b2c3 json", {"id": "b2c3", "kind": "json"}),
        ("forget", "confirm", {"confirm": "yes"}),
        ("history", "page:2 car ban", {"search": "car ban", "page": "2"}),
        ("history", "Size: does it matter", {"search": "Size: does it matter"}),
        ("ask", "why not use --force", {"question": "why not use --force"}),
        ("ask", "Who won? id: b2c3", {"question": "Who won?", "id": "b2c3"}),
        ("chat", "persona:pro why so sure?", {"message": "why so sure?", "persona": "pro"}),
        ("settings", "blocked: a b, c rounds:2", {"blocked": "a b, c", "rounds": "2"}),
        ("settings", "rounds 5", {"rounds": "5"}),
        ("settings", "reset", {"reset": "yes"}),
        ("history", "page 2", {"page": "2"}),
        ("history", "size matters", {"search": "size matters"}),
        ("model", "openai:gpt-5", {"model": "openai:gpt-5"}),
        ("model", "local:135m", {"model": "local:135m"}),
        ("verdict", "", {}),
    ],
)
def test_the_other_commands_are_as_forgiving(name, line, arguments):
    assert parse(COMMANDS[name], line) == arguments


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        ("", "help", {}),
        (" Verdict! ", "verdict", {}),
        (", ask: why did Con lose?", "ask", {"question": "why did Con lose?"}),
        ("/debate Cats rounds:2", "debate", {"topic": "Cats", "rounds": "2"}),
        ("/hearhear stop b2c3", "stop", {"id": "b2c3"}),
        ("export b2c3 html", "export", {"id": "b2c3", "kind": "html"}),
        ("history car ban", "history", {"search": "car ban"}),
        ("how are you?", "chat", {"message": "how are you?"}),
        ("stop being so formal", "chat", {"message": "stop being so formal"}),
        ("help me think", "chat", {"message": "help me think"}),
    ],
)
def test_a_mention_is_a_command_only_if_it_reads_as_one(text, name, arguments):
    assert parse_mention(text) == (name, arguments)


WORDS = [
    "cats",
    "Dogs",
    "10:30",
    "https://a.example/?x=1",
    "it's",
    "日本",
    "Resolved:",
    "a<b",
    "🐱",
]
VALUES = {"rounds": "3", "words": "80", "format": "quick", "language": "French", "judge": "no"}
SPELLINGS = ["{}:{}", "{}: {}", "{}={}", "{} = {}", "--{} {}", "--{}={}", "{}:“{}”", '{}: "{}"']


@given(
    st.lists(st.sampled_from(WORDS), max_size=6).map(lambda words: " ".join([*words, "win"])),
    st.dictionaries(
        st.sampled_from(list(VALUES)), st.tuples(st.sampled_from(SPELLINGS), st.booleans())
    ),
)
def test_options_in_any_spelling_and_order_leave_the_topic_as_typed(topic, options):
    before, after = [], []
    for name, (spelling, first) in options.items():
        (before if first else after).append(spelling.format(name, VALUES[name]))
    parsed = parse(DEBATE, " ".join([*before, topic, *after]))
    assert parsed == {"topic": topic} | {name: VALUES[name] for name in options}


@given(st.text(st.characters(exclude_characters='"”“')))
def test_anything_in_quotes_is_the_topic(topic):
    assert parse(DEBATE, f"“{topic}” rounds:2") == {"topic": topic, "rounds": "2"}


NOISE = [
    *WORDS,
    *VALUES,
    "id",
    "names",
    "topic",
    "--",
    ":",
    "=",
    " ",
    " ",
    '"',
    "“",
    "`",
    ",",
    "\n",
]


@given(st.sampled_from(list(COMMANDS)), st.lists(st.sampled_from(NOISE)).map("".join))
def test_any_line_gives_known_arguments_or_a_clear_error(name, line):
    try:
        parsed = parse(COMMANDS[name], line)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert set(parsed) <= set(COMMANDS[name].arguments.model_fields)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("stop :pray:", "stop"), ("verdict 👀", "verdict"), ("help 👋", "help"), ("⏹️ stop", "stop")],
)
def test_an_emoji_beside_a_command_is_no_argument(typed, name):
    assert parse_mention(typed) == (name, {})


@pytest.mark.parametrize("typed", ["**this**", "this pls", "_this thread_ for me :pray:"])
def test_a_polite_or_styled_this_still_points_at_the_message(typed):
    assert points_at_material(typed) and not points_at_material(f"{typed} beats that")


@pytest.mark.parametrize(
    ("line", "name", "arguments"),
    [
        ("suggest Cats beat dogs", "suggest", {"topic": "Cats beat dogs"}),
        ("suggest is tea overrated?", "suggest", {"topic": "is tea overrated?"}),
        ("suggest a better rebuttal", "chat", {"message": "suggest a better rebuttal"}),
        ("schedule pause", "schedule", {"action": "pause"}),
        ("schedule mon, thu 6pm zone:Paris", "schedule", {"when": "mon, thu 6pm", "zone": "Paris"}),
        ("schedule when:0 18 * * 1-5", "schedule", {"when": "0 18 * * 1-5"}),
        (
            "schedule when: daily 18:00 theme: city life zone:New York",
            "schedule",
            {"when": "daily 18:00", "theme": "city life", "zone": "New York"},
        ),
    ],
)
def test_schedules_and_suggestions_are_read_as_people_type_them(line, name, arguments):
    assert parse_mention(line) == (name, arguments)
