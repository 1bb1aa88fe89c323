"""With a made-up language that marks every translated message, no word of ours goes unmarked."""

import re

import pytest

from hearhear.bot.commands import COMMANDS
from testkit.marked_locale import marked, marked_locale, unmarked_words
from testkit.standins.replies import VOCABULARY
from testkit.waiting import until
from tests.analyst import analyst
from tests.chat.server import Thread
from tests.chat.team_thread import decide_this

TOPIC, WORDS = "Γάτες ή σκύλοι;", "Οι γάτες κερδίζουν."
PROPOSAL = {"question": TOPIC, "options": ["Γάτες", "Σκύλοι"], "constraints": [WORDS]}
NAMES = {"ann", "bob", "cat", "mod", "hearhear", "openai", "standin", "UTC", "CSV"}
TYPED_VALUES = r"(?<=: )(?:[a-z-]+, )+[a-z-]+\.$|\b(?:adr|html|json|txt)$"
"""Lists of ids to choose from, and the kinds of export."""
GIVEN = {
    "ask": {"question": WORDS},
    "chat": {"message": WORDS},
    "note": {"text": WORDS},
    "speak": {"text": WORDS},
    "vote": {"side": "pro"},
    "choose": {"option": "1", "reason": WORDS, "owner": "Ζωή", "review": "2099-03-15"},
    "suggest": {"topic": TOPIC},
    "judge": {"topic": TOPIC},
    "schedule": {"when": "0 12 * * 1"},
}


@pytest.fixture
async def visit(start, tmp_path_factory):
    """As Bulgarian, whose dates and durations have no Latin letters either."""
    with marked_locale(tmp_path_factory.mktemp("locales"), "bg") as language:
        server = await start(hearhear_debates_per_hour=0, hearhear_asks_per_minute=0)
        write = analyst(proposal=PROPOSAL)
        server.script = lambda seen: write(seen) if "constraints" in str(seen.schema) else None
        server.chat.set_server_language(language)
        for member in ("ann", "bob", "cat", "mod"):
            server.chat.set_language(language, member=member)
        yield Visit(server)


class Visit:
    """Keeps all that members were shown."""

    def __init__(self, server):
        self.server, self.chat, self.answers = server, server.chat, []

    async def run(self, name, /, **arguments):
        self.answers.append(await self.server.run(name, **arguments))
        return self.answers[-1]

    async def press(self, message, label, member="mod", **form):
        answer = await self.chat.press(message, marked(label), member=member, form=form or None)
        self.answers.append(answer)
        return answer

    async def thread_of(self, answer):
        thread = Thread(self.server, self.server.general, re.findall(r"`(\w{8})`", answer.text)[0])
        await thread.at_rest()
        return thread

    async def hold(self, **arguments):
        return await self.thread_of(await self.run("debate", topic=TOPIC, rounds=1, **arguments))

    def posted(self):
        channel = self.chat.messages(self.server.general)
        threads = (self.chat.messages(self.server.general, each.id) for each in channel)
        return [*channel, *(each for thread in threads for each in thread)]

    async def offering(self, label):
        """Waits for a posted message with that button."""
        found = await until(lambda: [m for m in self.posted() if marked(label) in m.buttons])
        return found[-1]

    def unmarked(self):
        """Each word, with the text that it stands in."""
        personas = self.server.bot.catalog.personas().values()
        known = NAMES | VOCABULARY | {word for each in personas for word in each.name.split()}
        shown = (m for m in (*self.answers, *self.posted()) if m.author not in ("ann", "bob"))
        texts = (text for m in shown for text in (m.author, m.text, *m.versions, *m.buttons))
        return sorted(
            {
                f"{word}: {text!r}"
                for text in texts
                for word in unmarked_words(re.sub(rf"<[^>]*>|{TYPED_VALUES}", "", text))
                if word not in known and word.lower() not in known
            }
        )


async def test_a_debate_and_every_commands_answer_and_refusal(visit):
    listed = [name for name, command in COMMANDS.items() if command.listed and name != "debate"]
    for name in listed:  # There is nothing yet for them to act on, and ann manages nothing.
        await visit.run(name, **GIVEN.get(name, {}))
    for wrong in ({"rounds": 99}, {"format": "ξ"}, {"play": "ξ"}, {"seats": "α, β, γ"}):
        await visit.run("debate", topic=TOPIC, **wrong)

    thread = await visit.hold(play="pro")
    for _ in range(2):
        await visit.run("speak", text=WORDS)
        await thread.at_rest()
    await visit.run("coach")
    await visit.hold(format="judged", fact_check=True)
    await visit.hold(format="lincoln-douglas")
    for name in sorted(listed, key=lambda name: name in ("delete", "forget")):
        await visit.run(name, by="mod", **GIVEN.get(name, {}))
    await visit.run("record")
    await visit.run("forget", confirm=True)
    assert not visit.unmarked(), "\n".join(visit.unmarked())


async def test_a_decision(visit):
    said = visit.chat.say(WORDS, channel=visit.server.general)
    visit.answers.append(draft := await decide_this(visit.chat, said))
    thread = await visit.thread_of(await visit.press(draft, "Start", "ann"))
    card = await visit.offering("Disagree")
    await visit.press(card, "Disagree", "bob", reason=WORDS)
    await visit.run("choose", option="1")
    await visit.run("choose", option="2", reason=WORDS, review="in 1 second")
    await visit.offering("Decide again")
    await visit.run("note", text=WORDS)
    await thread.at_rest()
    for name in ("verdict", "history"):
        await visit.run(name)
    (record,) = (await visit.run("export")).files.values()
    assert marked("Recommendation") in record.decode() or marked("Too close") in record.decode()
    assert not visit.unmarked(), "\n".join(visit.unmarked())


async def test_a_tournament_round(visit):
    await visit.run("settings", by="mod", rounds=1)
    await visit.run("tournament", by="mod", rounds=1)
    card = await visit.offering("Join")
    for member in ("ann", "bob", "cat"):
        await visit.press(card, "Join", member)
    await visit.press(await visit.offering("Manage"), "Manage", "ann")
    controls = await visit.press(await visit.offering("Manage"), "Manage")
    draw = await visit.press(controls, "Draw round 1", topic=TOPIC)
    await visit.press(draw, "Start round 1")
    await visit.offering("Speak")
    await visit.press(
        await visit.press(await visit.offering("Manage"), "Manage"), "Extend the clock", minutes=1
    )
    await visit.run("speak", by="ann", text=WORDS)
    ending = await visit.press(await visit.press(await visit.offering("Manage"), "Manage"), "End")
    visit.answers.append(await visit.chat.press(ending, ending.buttons[0], member="mod"))
    await visit.press(await visit.offering("Standings"), "Standings")
    assert not visit.unmarked(), "\n".join(visit.unmarked())


async def test_a_private_answer_follows_the_member_and_the_thread_follows_the_debate(server):
    server.chat.set_server_language("de")
    server.chat.set_language("es-ES", member="ann")
    answer = await server.run("debate", topic="Tabs or spaces?", rounds=1, language="français")
    thread = await Visit(server).thread_of(answer)
    assert "debate" in answer.text.lower() and "Starting" not in answer.text
    assert any(each.text.startswith("**Pour · ") for each in thread.messages)
    assert "Pour" in (await server.run("verdict")).text
