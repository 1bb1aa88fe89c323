"""Cards at their largest, and cards that a platform will not take."""

import pytest
from PIL import Image

from testkit.drawing import draw
from testkit.standins.replies import default_reply
from testkit.waiting import until
from tests.engine.steps.test_framing import framing

AWKWARD = "‏مرحبا **b** _i_ `c` ||s|| [x](https://e.org) @everyone <!channel> <@1> # > & 😀 "
OPTIONS = [f"{n} مرحبا *@here* [x] {'long ' * 28}".strip() for n in range(12)]


def awkward(length):
    return (AWKWARD * 40)[:length].strip()


LONGEST_TOPIC = awkward(1000).replace("<@1>", "@you")  # A mention would grow into a name.


def wordy_judge(seen):
    if "clashes" not in (seen.schema or {}).get("properties", {}):
        return None
    ballot = default_reply(seen.prompt, seen.schema)
    return ballot.replace('"issue": "', f'"issue": "{awkward(300)}').replace(
        '"reason": "', f'"reason": "{awkward(1500)}'
    )


async def every_card(server, thread):
    answers = ("verdict", "history", "usage", "leaderboard", "formats", "help")
    return [thread.headline, thread.messages[-1], *[await server.run(name) for name in answers]]


async def test_the_largest_two_sided_cards_are_drawn_and_ping_nobody(server):
    server.script = wordy_judge
    server.model.framing = framing(
        first=(awkward(40), awkward(400)), second=("@everyone", "No " + awkward(390))
    )
    thread = await server.hold(LONGEST_TOPIC)
    await server.chat.react(thread.ballot, "1️⃣", member="ann")
    cards = await every_card(server, thread)
    assert [card.text[:40] for card in cards if not card.is_card or card.pinged] == []
    assert len(thread.ballot.text) < 2_500


@pytest.mark.parametrize("sides", [10, 12])
async def test_the_cards_of_the_most_sides_are_drawn_and_ping_nobody(start, tmp_path, sides):
    (tmp_path / "formats").mkdir()
    (tmp_path / "formats" / "crowd.toml").write_text(
        """
        sides_from = { kind = "options" }
        seats = [{ id = "advocate", each_side = true }, { id = "judge" }]
        steps = [
            { stage = "case", seats = ["advocate"], prompt = "stages/opening", together = true },
            { stage = "ballot", seats = ["judge"], returns = "ballot" },
        ]
        """
    )
    server = await start(hearhear_prompts=tmp_path)
    server.script = wordy_judge
    thread = await server.hold(LONGEST_TOPIC, format="crowd", seats=";".join(OPTIONS[:sides]))
    cards = await every_card(server, thread)
    assert [card.text[:40] for card in cards if not card.is_card or card.pinged] == []
    assert all(f"{n} مرحبا" in thread.headline.text for n in range(sides))


async def test_a_card_that_is_refused_is_posted_as_its_text(server):
    server.chat.refuse_cards()
    thread = await server.hold()
    cards = await every_card(server, thread)
    assert not any(card.is_card for card in cards)
    assert "The judge has ruled" in cards[0].text and "Winner" in cards[1].text
    assert "Winner" in cards[2].text and thread.messages == [*thread.speeches, thread.ballot]


async def test_the_topics_card_follows_the_stage_and_the_vote_with_few_edits(server):
    thread = await server.begin(rounds=3, play="con")
    await thread.at_rest()
    assert "Opening, 1 of 4" in thread.headline.text
    await server.run("speak", text="Vans.")
    await thread.at_rest()
    assert "Rebuttal, 2 of 4" in thread.headline.text
    edits = len(thread.headline.versions)
    for number in range(40):
        await server.chat.react(thread.headline, "👍", member=f"voter{number}")
    await until(lambda: "👍 Pro 40" in thread.headline.text)
    assert len(thread.headline.versions) - edits < 20


async def test_help_leads_with_three_things_to_try_and_times_are_the_readers_own(server):
    assert (await server.run("help")).text.startswith("**Three things to try**")
    await server.hold()
    assert "<t:" in (await server.run("history")).text


async def test_a_table_in_a_speech_becomes_a_list(server):
    server.model.queue("See:\n\n| Mode | Cost | Speed |\n|---|---|---|\n| Tram | 3 | fast |\n\nSo.")
    thread = await server.hold()
    [speech] = [each.text for each in thread.speeches if "Tram" in each.text]
    assert "|" not in speech and "- Cost: 3\n- Speed: fast" in speech


async def test_retry_goes_once_it_is_used(server):
    server.gate.clear()
    thread = await server.begin(rounds=1)
    await server.run("stop")
    stopped = await until(lambda: thread.saying("was stopped"))
    await server.chat.press(stopped, "Retry")
    server.gate.set()
    await thread.at_rest()
    assert thread.saying("was stopped").buttons == []


async def test_a_slow_model_shows_that_it_is_working(server, monkeypatch):
    monkeypatch.setattr("hearhear.bot.delivery.thread._SLOW_SECONDS", 0)
    server.gate.clear()
    thread = await server.begin()
    if server.platform == "slack":
        await until(lambda: (thread.id, "is writing…") in server.chat.state.statuses)
    else:
        calls = server.chat.traffic.calls
        await until(lambda: any(call.path.endswith(f"{thread.id}/typing") for call in calls))


@pytest.mark.browser
async def test_a_thread_can_be_drawn_as_a_phone_shows_it(server, tmp_path):
    thread = await server.hold()
    screens = {"# general": [thread.headline], "Thread": thread.messages}
    await draw(server.chat, screens, tmp_path / "thread.png")
    with Image.open(tmp_path / "thread.png") as picture:
        assert picture.width == 840 and picture.height > 400
