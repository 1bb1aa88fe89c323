import asyncio
import json

import pytest

from testkit.waiting import until
from tests.analyst import PROPOSAL, QUESTION, WOULD_CHANGE, analyst
from tests.chat.server import Server
from tests.chat.team_thread import OPENING, WORRY, decide_this, team_thread


@pytest.fixture
async def server(start):
    server = await start()
    server.script = analyst()
    return server


async def in_a_thread(server, messages=5):
    """On Discord, as for an operator who has switched on the message-content intent."""
    if server.platform == "discord":
        server.chat.world.gives_content = True
        await server.restart_bot()
    return team_thread(server.chat, server.general, messages)[0]


async def memo_of(server, **arguments):
    thread = await server.hold("Postgres or Redis for the queue?", format="decision", **arguments)
    return thread, card_of(thread)


def card_of(thread):
    return next(each for each in thread.messages[::-1] if "Disagree" in each.buttons)


async def started(server, draft, button="Start", **details):
    thread = await server.thread_of(await server.chat.press(draft, button, **details))
    await thread.at_rest()
    return thread


async def test_a_question_needs_no_seats_and_its_card_recommends_without_a_vote(server):
    thread, card = await memo_of(server)
    assert [side.label for side in (await thread.stored()).plan.sides] == PROPOSAL["options"]
    assert card.buttons[:3] == ["Accept", "Choose another", "Disagree"]
    await until(lambda: "Recommendation: PostgreSQL" in thread.headline.text)
    assert "Rematch" not in [*card.buttons, *thread.headline.buttons]
    assert not (thread.headline.reactions or card.reactions)
    verdict = (await server.run("verdict")).text
    assert "Recommendation: PostgreSQL" in verdict and "Read the memo" in verdict


async def test_a_price_and_none_are_options_like_any_other(server):
    thread, _ = await memo_of(server, seats="$1,200 plan, None,$15,000 plan")
    labels = [side.label for side in (await thread.stored()).plan.sides]
    assert labels == ["$1,200 plan", "None", "$15,000 plan"]
    assert "On record: **None**" in (await server.run("choose", option="none")).text
    assert "names no one option" in (await server.run("choose", option="plan")).text


async def test_a_draft_costs_one_call_can_be_edited_and_starts_once(server):
    invented = PROPOSAL | {"constraints": [*PROPOSAL["constraints"], "It must ship in 6 weeks"]}
    server.script = analyst(proposal=invented)
    draft = await decide_this(server.chat, await in_a_thread(server))
    assert draft.private and server.model.calls == 1
    assert all(each in draft.text for each in (QUESTION, "Redis", "1,200 a month", "5 messages"))
    assert "6 weeks" not in draft.text
    assert "another member" in (await server.chat.press(draft, "Start", member="bob")).text
    assert "2 to 5" in (await server.chat.press(draft, "Edit", form={"options": "Redis"})).text

    await server.restart_bot()
    thread = await started(server, draft, "Edit", form={"options": "- PostgreSQL\n- Cron, as now"})
    plan = (await thread.stored()).plan
    assert (plan.topic, plan.options.seats) == (QUESTION, ("PostgreSQL", "Cron, as now"))
    assert plan.options.context.startswith(
        "Constraints:\n- The budget is $1,200 a month\n\npriya: "
    )
    assert "started already" in (await server.chat.press(draft, "Start")).text


async def test_the_card_is_in_the_channel_and_the_bots_own_words_are_never_material(server):
    first = await in_a_thread(server)
    here = {"channel": server.general, "thread": first.id}
    thread = await started(server, await server.chat.mention("decide", **here))
    (pointer,) = (m for m in server.chat.messages(**here) if "Follow it here" in m.text)
    assert thread.id.replace(".", "") in pointer.text

    await server.chat.mention("debate Cats or dogs? rounds:1", **here)
    await until(lambda: any("Rematch" in m.buttons for m in server.chat.messages(**here)))
    await server.chat.mention("decide", **here)
    prompt = server.model.requests[-1].prompt
    assert WORRY in prompt and "Opening" not in prompt and "Follow it here" not in prompt


async def test_choosing_the_same_again_keeps_the_details_and_outlasts_a_review(server):
    thread, _ = await memo_of(server)
    await server.run("choose", option="Redis", reason="Speed", owner="Zed")
    await server.run("choose", option="Redis", review="in 1 second")
    await until(lambda: thread.saying("Zed, it is time to review"))
    assert "reviewed" not in (await server.run("choose", option="Redis")).text
    *_, last = decisions = (await thread.stored()).to_json()["decisions"]
    assert (len(decisions), last["reason"], last["owner"], last["review"]) == (
        3,
        "Speed",
        "Zed",
        None,
    )
    (record,) = (await server.run("export", kind="adr")).files.values()
    assert b"overruled the analysis" in record and b"supersedes" not in record


async def test_a_mention_reads_its_thread_and_a_small_model_is_given_the_ends_of_it(start):
    server = await start(hearhear_context_tokens=4_000)
    server.script = analyst()
    first = await in_a_thread(server, 120)
    draft = await server.chat.mention("decide", channel=server.general, thread=first.id)
    assert "room for only the first message and the last" in draft.text and "of 120" in draft.text
    (asked,) = server.model.requests
    assert OPENING in asked.prompt and "x" * 116 in asked.prompt and WORRY not in asked.prompt
    assert "Starting" in (await server.chat.press(draft, "Start")).text


async def test_with_no_options_in_sight_the_member_is_asked_for_them(server):
    server.script = analyst(proposal=PROPOSAL | {"options": []})
    draft = await decide_this(server.chat, server.chat.say("Lunch!", channel=server.general))
    assert draft.buttons == ["Edit"] and "could not tell" in draft.text


async def test_without_the_intent_discord_reads_one_message_and_says_so():
    async with Server("discord") as server:
        server.script = analyst()
        first, with_pdf = team_thread(server.chat, server.general, 5)
        draft = await decide_this(server.chat, with_pdf)
        assert "1 message" in draft.text and "message-content intent" in draft.text
        assert "answered in 40 ms" in server.model.requests[0].prompt
        refusal = await server.chat.mention("decide", channel=server.general, thread=first.id)
        assert "Decide this" in refusal.text and server.model.calls == 1


async def test_the_starter_decides_anyone_dissents_and_the_record_only_grows(server):
    (thread, card), chat = await memo_of(server), server.chat
    for button in ("Accept", "Choose another"):
        assert "Only the member who started" in (await chat.press(card, button, member="bob")).text
    accepted, _ = await asyncio.gather(chat.press(card, "Accept"), chat.press(card, "Accept"))
    await chat.press(accepted, accepted.buttons[0], form={"reason": "We run it already"})
    await chat.press(card, "Disagree", member="bob", form={"reason": "It <@1> will **bloat**"})
    form = {
        "option": "2. Redis",
        "reason": "Lower latency",
        "owner": chat.member("bob"),
        "review": "in 2 months",
    }
    assert (
        "to be reviewed on"
        in (await chat.press(card, "Choose another", member="mod", form=form)).text
    )
    await thread.at_rest()

    stored = (await thread.stored()).to_json()
    assert [(d["option"], d["by"], d["reason"], d["owner"]) for d in stored["decisions"]] == [
        ("PostgreSQL", "ann", "", ""),
        ("PostgreSQL", "ann", "We run it already", ""),
        ("Redis", "mod", "Lower latency", "bob"),
    ]
    assert thread.saying("supersedes the choice of PostgreSQL") and thread.saying("bob disagrees")
    assert not any(each.pinged for each in thread.messages)
    await until(lambda: "Decided: Redis" in thread.headline.text)


async def test_history_lists_decisions_alone_and_finds_them_by_their_words(server):
    await memo_of(server)
    await server.hold("Should we vacuum the stairs?")
    await server.run("choose", option="postgres", reason="Familiarity")
    for arguments in ({}, {"search": "vacuum"}, {"search": "familiarity"}):
        listed = (await server.run("history", decisions=True, **arguments)).text
        assert "Decided: PostgreSQL" in listed and "stairs" not in listed


async def test_a_note_brings_a_new_memo_with_buttons_and_goes_along_to_a_new_run(server):
    server.script = analyst("It fits in $900.")
    thread, card = await memo_of(server)
    await server.run("note", text="The budget is now $900.")
    await thread.at_rest()
    await until(lambda: thread.saying("A newer memo follows"))
    assert [each.id == card.id for each in thread.messages if "Accept" in each.buttons] == [False]
    assert thread.saying("Note from").id.replace(".", "") in thread.saying("What changed").text
    server.model.requests.clear()
    again = await server.thread_of(await server.run("rematch"))
    await again.at_rest()
    assert all("The budget is now $900." in each.prompt for each in server.model.requests)
    assert again.saying("Note from") and not again.saying("What changed")


async def test_only_the_standing_decision_is_reviewed(server):
    thread, _ = await memo_of(server)
    await server.run("choose", option="Redis", review="in 2 seconds", owner="Zed")
    await server.run("choose", option="PostgreSQL", review="in 2 seconds")
    reminder = await until(lambda: thread.saying("time to review"))
    assert "PostgreSQL" in reminder.text and WOULD_CHANGE[:15] in reminder.text
    assert reminder.pinged == {server.chat.member("ann")}
    assert [each.kind for each in (await thread.stored()).log].count("review") == 1


async def test_a_review_after_the_debate_is_deleted_is_refused(start):
    server = await start(hearhear_retention_days=30)
    server.script = analyst()
    thread, _ = await memo_of(server)
    assert "kept for 30 days" in (await server.run("choose", option="1", review="in 2 months")).text
    assert not (await thread.stored()).to_json()["decisions"]


async def everything_stored(server):
    tables = ("debates", "plans", "entries", "principals", "drafts", "search")
    read = server.bot.store.database.read
    return json.dumps([await read(f"SELECT * FROM {table}") for table in tables])


async def test_forget_takes_a_members_name_and_words_and_leaves_the_decision(server):
    write = analyst("Priya said: I would hate to be paged for one more database. So keep one.")
    server.script = lambda seen: write(seen) or (None if seen.schema else f"Priya wrote “{WORRY}”")
    thread = await started(server, await decide_this(server.chat, await in_a_thread(server)))
    priya = server.chat.member("priya")
    await server.chat.press(card_of(thread), "Disagree", member="priya", form={"reason": "Zebras"})
    await server.run("choose", option="PostgreSQL", reason="Walruses", owner=f"<@{priya}>")
    await thread.at_rest()
    assert "paged" in await everything_stored(server)

    await server.run("forget", by="priya", confirm=True)
    stored = (await everything_stored(server)).lower()
    assert [
        x for x in ("priya", priya.lower(), "paged", "zebras", "we can pay") if x in stored
    ] == []
    assert "walruses" in stored and "load test" in stored

    await server.run("forget", confirm=True)
    assert "walruses" not in (await everything_stored(server)).lower()
    debate = (await thread.stored()).to_json()
    assert [(d["option"], d["by"]) for d in debate["decisions"]] == [
        ("PostgreSQL", "A former member")
    ]
    assert debate["memo"]["reason"].endswith("So keep one.")
    (record,) = (await server.run("export", kind="adr")).files.values()
    assert b'Chosen option: "PostgreSQL"' in record


async def test_a_draft_expires_after_a_day(server):
    draft = await decide_this(server.chat, server.chat.say(OPENING, channel=server.general))
    store = server.bot.store
    await store.database.write(("UPDATE drafts SET at = at - 86401",))
    assert "draft is gone" in (await server.chat.press(draft, "Edit")).text
    await store.erasure.expire(0)
    assert await store.database.read("SELECT * FROM drafts") == []
